// Getting a steady figure from a workload: runs that last long enough, and the median of several.
#pragma once

#include "apps/suite/workload.hpp"

namespace runnel::apps {

/// Times a quick operation by repeating it, and raises the count until a run lasts long enough.
class AdaptiveTimer {
 public:
  explicit AdaptiveTimer(double least_seconds) : least_seconds_(least_seconds) {}

  /// Returns the time of one operation. `run` does a given number of them and returns their time,
  /// which must be the same on every rank so that all choose the same count.
  double seconds_each(const std::function<double(Index)>& run);
  Index last_count() const { return count_; }

 private:
  double least_seconds_;
  Index count_ = 1;
};

/// Runs a trial once to warm up, then `repeats` times, and returns the middle record at the median
/// rate. It stops at the first trial that fails, or whose fingerprint differs from the warm-up's.
Record repeat(const Trial& trial, int repeats, Meter& meter);

}  // namespace runnel::apps
