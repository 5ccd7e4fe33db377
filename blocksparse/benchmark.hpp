// One .perf case: generate, multiply against the clock, and check.
#pragma once

#include "blocksparse/perf_file.hpp"
#include "support/status.hpp"

namespace runnel::blocksparse {

struct Result {
  Status status = Status::unchecked;
  Statistics statistics;
  Index blocks_in_c = 0;
  std::vector<double> seconds;  ///< Of each repetition: the whole multiply, on resident operands.
  Checksums checksums;

  double best_seconds() const;
  double gflops() const;
};

/// The expected memory for the random operands, the result and the stacks.
double device_bytes(const PerfCase& perf);

/// Throws EnvironmentError, with the sizes, before it allocates what cannot fit.
Result run_benchmark(Runtime& runtime, const PerfCase& perf);

}  // namespace runnel::blocksparse
