// Index arithmetic shared by host and device code.
#pragma once

#include <cstdint>

#include "runnel/support/markers.hpp"

namespace runnel {

using Index = std::int64_t;

/// The half-open interval [begin, end).
struct Range {
  Index begin = 0;
  Index end = 0;

  RUNNEL_FUNCTION constexpr Index size() const { return end - begin; }
  RUNNEL_FUNCTION constexpr bool empty() const { return end <= begin; }
  /// The range of that size that follows this one, for cutting a buffer into parts.
  RUNNEL_FUNCTION constexpr Range next(Index size) const { return {end, end + size}; }
};

template <class T>
RUNNEL_FUNCTION constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
RUNNEL_FUNCTION constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

// std::min and std::max cannot be called in kernels, and Kokkos 3.4 has neither.
template <class T>
RUNNEL_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
RUNNEL_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

}  // namespace runnel
