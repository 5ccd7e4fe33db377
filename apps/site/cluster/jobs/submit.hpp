// Submitting planned jobs, following them, and judging them.
#pragma once

#include "apps/site/cluster/jobs/plan.hpp"
#include "apps/site/cluster/jobs/scheduler.hpp"

namespace runnel::site::cluster {

struct SubmitOptions {
  bool dry_run = false;
  int max_queued_jobs = 0;
  std::optional<double> wait_minutes;  ///< Jobs are left in the queue after this long.
};

/// Takes up where an earlier call for the folder left off: it follows jobs that are still queued,
/// and submits only the steps that have not run. It ends as `report_jobs` does.
void submit(const std::vector<PlannedJob>& plan, const JobFolder& folder,
            const SubmitOptions& options);

/// Lists the steps that have neither passed nor failed.
std::vector<Step> steps_not_run(const Job& job, const JobFolder& folder);

/// Prints a row for each step. Then throws an Error unless all have passed.
void report_jobs(const std::vector<Job>& jobs, const JobFolder& folder, const Queue& queue);

/// Reports on all the folder's jobs as they are now.
void collect(const JobFolder& folder);

}  // namespace runnel::site::cluster
