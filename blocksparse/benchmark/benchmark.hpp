// A multiply against the clock, with every result checked.
#pragma once

#include <functional>
#include <optional>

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

/// Where a rank's time went, in seconds. Of several things that go on at once, the first counts.
struct TimeSplit {
  double kernels;
  double pattern;
  double copies;
  double messages;
  double host;  ///< The rest, in which no task ran.
};

/// Collective. It is the ranks' mean, over the last so many seconds. The runtime must keep a
/// timeline.
TimeSplit split_of_last(const ProcessGrid& grid, double seconds);

struct Result {
  Status status = Status::unchecked;
  BlockMatrix c;
  Totals totals;                   ///< They count one repetition.
  Costs costs;                     ///< Of one repetition, on the busiest rank.
  std::vector<double> seconds;     ///< Each multiply's time on its slowest rank.
  std::optional<TimeSplit> split;  ///< Of the best repetition, if the runtime keeps a timeline.

  double best_seconds() const;
  double gflops() const;
};

/// Collective. It stops at the first result that fails `check`.
Result time_multiply(const ProcessGrid& grid, const Problem& problem, const Timing& timing,
                     const std::function<Status(const BlockMatrix&)>& check);

/// The same for multiplies that reuse the plan of one that is not timed. It keeps no result.
Result time_reused_plan(const ProcessGrid& grid, Problem problem, const Timing& timing,
                        const std::function<Status(const BlockMatrix&)>& check);

/// Freivalds's check: it multiplies both sides by a random vector. The result is the worst block
/// row's difference over what rounding and the filter allow, so 1 is the limit. Sparsity must not
/// have been retained.
double vector_test(const ProcessGrid& grid, const Problem& problem, const BlockMatrix& result);

}  // namespace runnel::blocksparse::internal
