// How a quad list's loop sees the atoms in each precision.
#pragma once

#include <cstdint>

#include "runnel/md/model/geometry.hpp"

namespace runnel::md::internal {

/// Turns positions into a form whose differences are cheap, and those into Reals.
template <class Real>
struct Coordinates;

template <>
struct Coordinates<double> {
  using Position = Vec3;

  explicit Coordinates(double /*range*/) {}

  static RUNNEL_FUNCTION Position of(Vec3 position) { return position; }
  static RUNNEL_FUNCTION Vec3 to_real(Position difference) { return difference; }
};

/// A float would lose digits far from the origin. These integers wrap around, so differences of up
/// to four ranges are exact to 8 digits of the range, in a box of any size.
template <>
struct Coordinates<float> {
  using Position = Triple<std::uint32_t>;

  float unit;
  double per_unit;

  explicit Coordinates(double range)
      : unit(std::ldexp(1.0F, std::ilogb(range) - 28)), per_unit(1.0 / unit) {}

  RUNNEL_FUNCTION Position of(Vec3 position) const {
    return {wrapped(position.x), wrapped(position.y), wrapped(position.z)};
  }
  RUNNEL_FUNCTION Triple<float> to_real(Position difference) const {
    return triple_cast<float>(triple_cast<std::int32_t>(difference)) * unit;
  }

  /// A lost atom has been reported, and may be anywhere.
  RUNNEL_FUNCTION std::uint32_t wrapped(double length) const {
    const double units = rint(length * per_unit);
    return fabs(units) < 0x1p63 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(units)) : 0;
  }
};

/// In mixed precision, one load brings all of a neighbour but its type.
struct alignas(16) CompactAtom {
  Coordinates<float>::Position position;
  float scalar;
};

}  // namespace runnel::md::internal
