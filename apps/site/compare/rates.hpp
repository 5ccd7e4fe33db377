// Telling a change of speed from noise. docs/regressions.md states the rule.
#pragma once

#include "apps/site/compare/verdict.hpp"
#include "apps/site/records/series.hpp"

namespace runnel::site {

struct RateJudgement {
  Verdict verdict;
  double change;  ///< Of the median: -0.3 for 30% slower.
  double noise;   ///< The largest drop that noise would explain.
};

/// A CPU that shares its caches and memory with other work is restless: its runs differ widely.
enum class Machine { steady, restless };

/// Both sides have timed runs. A change smaller than `tolerance`, such as 0.05, is never reported.
RateJudgement judge_rates(const Runs& baseline, const Runs& fresh, double tolerance,
                          Machine machine = Machine::steady);

/// From how far a platform's cases moved, of those that a steady machine would call neither slower
/// nor faster. So a real slowdown is no evidence of noise.
Machine machine_of(const std::vector<std::pair<Runs, Runs>>& baselines_and_fresh, double tolerance);

/// The spread of a run's repeats, averaged over the runs.
double spread_of_repeats(const Runs& runs);

}  // namespace runnel::site
