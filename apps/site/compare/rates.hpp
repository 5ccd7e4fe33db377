// Telling a change of speed from noise. docs/regressions.md states the rule.
#pragma once

#include <array>

#include "apps/site/records/series.hpp"

namespace runnel::site {

/// `no_baseline` is for a case that passed and has nothing to be compared with.
enum class Verdict { same, faster, slower, too_noisy, wrong, not_run, no_baseline };

inline const char* name_of(Verdict verdict) {
  constexpr std::array names{"same",  "faster",  "slower",     "too noisy",
                             "wrong", "not run", "no baseline"};
  return names.at(static_cast<std::size_t>(verdict));
}

inline bool is_inconclusive(Verdict verdict) {
  return verdict == Verdict::too_noisy || verdict == Verdict::no_baseline;
}

struct RateJudgement {
  Verdict verdict;
  double change;  ///< It is -0.3 if the median is 30% slower.
  double noise;   ///< The largest drop that noise would explain.
};

/// A CPU that shares its caches and memory with other work is noisy: its runs differ widely.
enum class Machine { steady, noisy };

/// Both sides must have timed runs. A change smaller than `tolerance`, such as 0.05, never counts.
RateJudgement judge_rates(const Runs& baseline, const Runs& fresh, double tolerance,
                          Machine machine = Machine::steady);

/// Judges the machine by how far a platform's cases moved. Cases that are clearly slower or faster
/// are left out, so that a real slowdown cannot pass for noise.
Machine machine_of(const std::vector<std::pair<Runs, Runs>>& baselines_and_fresh, double tolerance);

/// Returns the spread of each run's repeats, averaged over the runs.
double spread_of_repeats(const Runs& runs);

}  // namespace runnel::site
