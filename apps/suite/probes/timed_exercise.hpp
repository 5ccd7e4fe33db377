#pragma once

#include "apps/suite/pace.hpp"
#include "apps/suite/probes/exercises.hpp"
#include "apps/suite/workload.hpp"

namespace runnel::apps {

inline constexpr Index bytes_per_element = sizeof(double);

/// An exercise against the clock, on the slowest of the bench's ranks.
class TimedExercise {
 public:
  TimedExercise(const Bench& bench, Exercise exercise, double least_seconds)
      : bench_(bench), exercise_(std::move(exercise)), pace_(least_seconds) {}

  /// Of one operation. Nothing if the result was wrong on any rank.
  std::optional<double> seconds();

 private:
  const Bench& bench_;
  Exercise exercise_;
  Pace pace_;
};

/// As if the operation took one second.
Record probe_record(const std::string& probe, Rate rate, Work work);

/// Scales such a record to the time that the operation does take.
Trial trial_of(TimedExercise timed, Record at_one_second);

}  // namespace runnel::apps
