// One HPL test: generate, solve against the clock, and check.
#pragma once

#include <optional>

#include "core/runtime.hpp"
#include "support/status.hpp"

namespace runnel::hpl {

struct Result {
  Status status = Status::unchecked;
  double seconds = 0;
  double gflops = 0;
  std::optional<double> residual;
};

/// The block size for a user who names none.
Index default_block_size(Index n);

double device_bytes(Index n, Index block_size);

/// The largest N, in whole blocks where possible, that needs no more than `free_bytes`.
Index largest_fitting_size(double free_bytes, Index block_size);

/// Throws EnvironmentError, with the largest N that would fit, unless this one does.
void require_memory(Runtime& runtime, Index n, Index block_size);

/// A negative threshold skips the check.
Result run_benchmark(Runtime& runtime, Index n, Index block_size, double threshold);

/// Whether a scaled residual passes. NaN never does.
inline Status judge(double residual, double threshold) {
  return residual < threshold ? Status::passed : Status::failed;
}

}  // namespace runnel::hpl
