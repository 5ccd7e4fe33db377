#pragma once

#include <functional>

#include "runnel/support/index.hpp"

namespace runnel::apps {

/// Finds how often an operation must be done to last long enough, and remembers it.
class Pace {
 public:
  explicit Pace(double least_seconds) : least_seconds_(least_seconds) {}

  /// `run` does so many, and gives their time, which must be the same on every rank. Returns the
  /// time of one operation in the last run.
  double seconds_each(const std::function<double(Index)>& run);
  /// Of the last run.
  Index count() const { return count_; }

 private:
  double least_seconds_;
  Index count_ = 1;
};

}  // namespace runnel::apps
