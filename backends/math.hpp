// Functions for host and device code that GPUs have a faster form of.
#pragma once

#include <cmath>

#include "runnel/backends/bits.hpp"
#include "runnel/support/index.hpp"

namespace runnel::backend {

// Both are good to the last bit or so of a double, for a positive, normal argument. On NVIDIA's
// cards they refine the hardware's estimate to third order. The library's forms branch to handle
// other arguments, which keeps a thread from overlapping several of them.

RUNNEL_FUNCTION double inverse(double value) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
#else
  return 1 / value;
#endif
}

RUNNEL_FUNCTION double inverse_sqrt(double value) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate * estimate, 1.0);
  return fma(fma(error, 0.375, 0.5), estimate * error, estimate);
#elif RUNNEL_DEVICE_PASS
  return rsqrt(value);
#else
  return 1 / std::sqrt(value);
#endif
}

/// exp(x) to 14 digits, for x from -700 to 700. It has no branch and no call, so a CPU's compiler
/// can vectorise it.
RUNNEL_FUNCTION double exp_in_range(double x) {
  // Adding this rounds to a whole number, and leaves that number in the lowest bits.
  constexpr double rounder = 0x1.8p52;
  const double rounded = x * M_LOG2E + rounder;
  const double rest = x - (rounded - rounder) * M_LN2;
  // Taylor's series, as two halves that do not wait for each other.
  const double square = rest * rest;
  double even = square * (1.0 / 3628800) + 1.0 / 40320;
  double odd = square * (1.0 / 39916800) + 1.0 / 362880;
  even = (((even * square + 1.0 / 720) * square + 1.0 / 24) * square + 1.0 / 2) * square + 1;
  odd = (((odd * square + 1.0 / 5040) * square + 1.0 / 120) * square + 1.0 / 6) * square + 1;
  const double series = odd * rest + even;
  return bit_cast<double>(bit_cast<std::uint64_t>(series) +
                          (bit_cast<std::uint64_t>(rounded) << 52));
}

// In single precision, a GPU's own estimates are already good to two bits.

RUNNEL_FUNCTION float inverse(float value) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  float estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
  return estimate;
#else
  return 1 / value;
#endif
}

RUNNEL_FUNCTION float inverse_sqrt(float value) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  float estimate;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
  return estimate;
#elif RUNNEL_DEVICE_PASS
  return rsqrtf(value);
#else
  return 1 / std::sqrt(value);
#endif
}

/// For x from -80 to 80.
RUNNEL_FUNCTION float exp_in_range(float x) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * float{M_LOG2E}));
  return power;
#else
  constexpr float rounder = 0x1.8p23F;
  const float rounded = x * float{M_LOG2E} + rounder;
  const float rest = x - (rounded - rounder) * float{M_LN2};
  const float square = rest * rest;
  const float even = ((square * (1.0F / 720) + 1.0F / 24) * square + 1.0F / 2) * square + 1;
  const float odd = ((square * (1.0F / 5040) + 1.0F / 120) * square + 1.0F / 6) * square + 1;
  return bit_cast<float>(bit_cast<std::uint32_t>(odd * rest + even) +
                         (bit_cast<std::uint32_t>(rounded) << 23));
#endif
}

/// exp(-x) for any x from 0 on. For a large x it is tiny or zero.
RUNNEL_FUNCTION double decay(double x) { return exp_in_range(x < 200 ? -x : -200); }
RUNNEL_FUNCTION float decay(float x) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  return exp_in_range(-x);
#else
  return exp_in_range(x < 50 ? -x : -50);
#endif
}

/// The nearest value from 0 to 1.
template <class Real>
RUNNEL_FUNCTION Real saturate(Real value) {
#if RUNNEL_DEVICE_PASS && defined(__CUDACC__)
  if constexpr (sizeof(Real) == sizeof(float)) return __saturatef(value);
#endif
  return value < 0 ? 0 : value > 1 ? 1 : value;
}

/// Portable kernels use none of a card's own instructions. A formula that they share with the tuned
/// ones calls the forms below. The choice is a constant in each kernel, so it costs nothing.
enum class Math { tuned, portable };

template <class Real>
RUNNEL_FUNCTION Real inverse(Real value, Math math) {
  return math == Math::portable ? 1 / value : inverse(value);
}
template <class Real>
RUNNEL_FUNCTION Real inverse_sqrt(Real value, Math math) {
  return math == Math::portable ? 1 / std::sqrt(value) : inverse_sqrt(value);
}
RUNNEL_FUNCTION double decay(double x, Math /*math*/) { return decay(x); }
RUNNEL_FUNCTION float decay(float x, Math math) {
  return math == Math::portable ? expf(-x) : decay(x);
}
template <class Real>
RUNNEL_FUNCTION Real saturate(Real value, Math math) {
  return math == Math::portable ? smaller<Real>(larger<Real>(value, 0), 1) : saturate(value);
}

}  // namespace runnel::backend
