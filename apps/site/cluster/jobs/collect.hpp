// Judging jobs by what they left in their folder. The scheduler's word never makes one pass.
#pragma once

#include "apps/site/cluster/jobs/scheduler.hpp"
#include "runnel/support/error.hpp"

namespace runnel::site::cluster {

/// Lists the steps that have neither passed nor failed.
std::vector<Step> steps_not_run(const Job& job, const JobFolder& folder);

/// Prints a row for each step. Then throws an Error unless all have passed.
void report_jobs(const std::vector<Job>& jobs, const JobFolder& folder, const Queue& queue);

/// Reports on all the folder's jobs as they are now.
void collect(const JobFolder& folder);

}  // namespace runnel::site::cluster
