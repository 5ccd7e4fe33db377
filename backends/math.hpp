// Functions for host and device code that GPUs have a faster form of.
#pragma once

#include <cmath>

#include "runnel/support/markers.hpp"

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

}  // namespace runnel::backend
