#pragma once

#include <cstdint>

#include "runnel/support/markers.hpp"

namespace runnel {

/// SplitMix64: neighbouring keys give unrelated bits.
RUNNEL_FUNCTION std::uint64_t mix_bits(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15;
  key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9;
  key = (key ^ (key >> 27)) * 0x94D049BB133111EB;
  return key ^ (key >> 31);
}

/// A number from -0.5 to 0.5 that depends on the key alone.
RUNNEL_FUNCTION double centred_noise(std::uint64_t key) {
  return static_cast<double>(mix_bits(key) >> 11) * 0x1p-53 - 0.5;
}

}  // namespace runnel
