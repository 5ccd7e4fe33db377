// Bit operations for host and device code.
#pragma once

#include <cstdint>

#include "runnel/support/markers.hpp"

namespace runnel::backend {

template <class To, class From>
RUNNEL_FUNCTION To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

RUNNEL_FUNCTION int count_bits(std::uint32_t bits) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// The position of the lowest set bit; there must be one.
RUNNEL_FUNCTION int lowest_bit(std::uint32_t bits) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

}  // namespace runnel::backend
