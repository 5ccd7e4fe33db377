// Timing a microbenchmark, and making a probe's record of it.
#pragma once

#include "apps/suite/pace.hpp"
#include "apps/suite/probes/exercises.hpp"
#include "apps/suite/workload.hpp"

namespace runnel::apps {

inline constexpr Index bytes_per_element = sizeof(double);

/// Returns the time of one operation on the slowest rank. If its result was wrong on any rank, the
/// record fails.
double time_operation(const Bench& bench, const Exercise& exercise, Pace& pace, Record& record);

/// Makes the record that the probe would have if one operation took a second.
Record probe_record(const std::string& probe, const Rate& rate, Work work);

/// Each run of the trial scales such a record to the time that the operation really takes.
Trial trial_of(const Bench& bench, const Exercise& exercise, double least_seconds,
               const Record& at_one_second);

}  // namespace runnel::apps
