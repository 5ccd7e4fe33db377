// Triples, for the host and for kernels.
#pragma once

#include <array>
#include <cmath>

#include "runnel/support/index.hpp"

namespace runnel::md {

using Point = std::array<double, 3>;

struct Vec3 {
  double x;
  double y;
  double z;

  RUNNEL_FUNCTION Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  RUNNEL_FUNCTION Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  RUNNEL_FUNCTION Vec3 operator*(double s) const { return {x * s, y * s, z * s}; }
  RUNNEL_FUNCTION double squared() const { return x * x + y * y + z * z; }
  RUNNEL_FUNCTION double length() const { return sqrt(squared()); }
  RUNNEL_FUNCTION double dot(Vec3 b) const { return x * b.x + y * b.y + z * b.z; }
  RUNNEL_FUNCTION Vec3 cross(Vec3 b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  RUNNEL_FUNCTION Vec3 times_each(Vec3 b) const { return {x * b.x, y * b.y, z * b.z}; }
  RUNNEL_FUNCTION double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

struct Int3 {
  int x;
  int y;
  int z;

  RUNNEL_FUNCTION int volume() const { return x * y * z; }
  RUNNEL_FUNCTION Int3 operator+(Int3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  RUNNEL_FUNCTION Int3 operator-(Int3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  RUNNEL_FUNCTION int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  /// Numbers the places within these extents, with x running fastest.
  RUNNEL_FUNCTION int index_of(Int3 at) const { return (at.z * y + at.y) * x + at.x; }
  RUNNEL_FUNCTION Int3 place_of(int index) const {
    return {index % x, index / x % y, index / (x * y)};
  }
  RUNNEL_FUNCTION bool contains(Int3 at) const {
    return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < x && at.y < y && at.z < z;
  }
};

template <class Triple, class Component>
Triple along_axes(const Component& component) {
  return {component(0), component(1), component(2)};
}

inline Vec3 to_vec3(const Point& point) { return {point[0], point[1], point[2]}; }

}  // namespace runnel::md
