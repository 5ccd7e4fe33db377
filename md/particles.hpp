// The atoms on the device, in the order of their cells.
#pragma once

#include <cstdint>

#include "md/system.hpp"
#include "runnel/runnel.hpp"

namespace runnel::md {

struct Vec3 {
  double x;
  double y;
  double z;

  KOKKOS_INLINE_FUNCTION Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  KOKKOS_INLINE_FUNCTION Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  KOKKOS_INLINE_FUNCTION Vec3 operator*(double s) const { return {x * s, y * s, z * s}; }
  KOKKOS_INLINE_FUNCTION double squared() const { return x * x + y * y + z * z; }
};

// Vectors are kept as matrices with a column for each axis, so that neighbours' loads coalesce.

template <class View>
KOKKOS_INLINE_FUNCTION Vec3 load(const View& vectors, Index atom) {
  return {vectors(atom, 0), vectors(atom, 1), vectors(atom, 2)};
}

KOKKOS_INLINE_FUNCTION void store(const MatrixView<double>& vectors, Index atom, Vec3 value) {
  vectors(atom, 0) = value.x;
  vectors(atom, 1) = value.y;
  vectors(atom, 2) = value.z;
}

struct Particles {
  Matrix<double> positions;
  Matrix<double> velocities;
  Vector<int> ids;  ///< From 0.
  Vector<int> types;

  Particles(Runtime& runtime, Index count)
      : positions(runtime.matrix<double>("positions", count, 3)),
        velocities(runtime.matrix<double>("velocities", count, 3)),
        ids(runtime.vector<int>("ids", count)),
        types(runtime.vector<int>("types", count)) {}

  Index size() const { return ids.size(); }
};

/// An atom in some periodic copy of the box. With these, one rank needs no ghost atoms.
struct alignas(8) Image {
  int atom;
  std::int8_t shift[3];
  std::uint8_t type;

  KOKKOS_INLINE_FUNCTION Vec3 position(const MatrixView<const double>& positions, Vec3 box) const {
    return load(positions, atom) + Vec3{shift[0] * box.x, shift[1] * box.y, shift[2] * box.z};
  }
};

/// What kernels tell the host. One small copy brings it all.
struct Signals {
  using Fault = unsigned long long;
  static constexpr Fault none = ~Fault{0};

  /// The earliest step within the run, and then the lowest id, at which an atom went astray.
  Fault fault = none;
  Index halo_atoms = 0;
  int largest_halo = 0;
  int largest_tile = 0;
  int longest_list = 0;
  int stale_at_step = 0;  ///< The latest step at which an atom had crossed half the skin.

  KOKKOS_INLINE_FUNCTION void report_fault(int step, int id) {
    Kokkos::atomic_fetch_min(&fault, static_cast<Fault>(step) << 32 | static_cast<Fault>(id));
  }
};

KOKKOS_INLINE_FUNCTION void raise_to(int& shared_maximum, int value) {
  if (value > shared_maximum) Kokkos::atomic_fetch_max(&shared_maximum, value);
}

}  // namespace runnel::md
