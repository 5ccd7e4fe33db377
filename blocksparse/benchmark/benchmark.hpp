// A multiply against the clock, with every result checked.
#pragma once

#include <functional>

#include "runnel/blocksparse/multiply.hpp"
#include "runnel/support/status.hpp"

namespace runnel::blocksparse::internal {

struct Problem {
  BlockMatrix a;
  BlockMatrix b;
  BlockMatrix c;
  MultiplyOptions options;
};

struct Timing {
  Index repetitions = 1;
  /// The operands start in pinned host memory and the result ends there, as DBCSR's do.
  bool host_to_host = false;
};

struct Result {
  Status status = Status::unchecked;
  BlockMatrix c;
  Totals totals;                ///< Of one repetition.
  std::vector<double> seconds;  ///< Of each whole multiply, on its slowest rank.

  double best_seconds() const;
  double gflops() const;
};

/// Collective. It stops at the first result that fails `check`.
Result time_multiply(const ProcessGrid& grid, const Problem& problem, const Timing& timing,
                     const std::function<Status(const BlockMatrix&)>& check);

}  // namespace runnel::blocksparse::internal
