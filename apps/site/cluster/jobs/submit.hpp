// Submitting planned jobs and following them.
#pragma once

#include "apps/site/cluster/jobs/plan.hpp"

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

}  // namespace runnel::site::cluster
