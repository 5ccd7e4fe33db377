// Submitting to Slurm or PBS, and looking at the queue.
#pragma once

#include <map>

#include "apps/site/cluster/jobs/job_folder.hpp"

namespace runnel::site::cluster {

/// The state of each of this user's jobs that has not ended, by its number.
using Queue = std::map<std::string, std::string>;

/// Throws EnvironmentError if the scheduler does not answer.
Queue look_at_queue(Scheduler scheduler);

/// Throws EnvironmentError if jobs cannot be submitted from this machine.
void require_scheduler(Scheduler scheduler);

/// Submits the job's script, and leaves the answer in the folder. With no scheduler, it runs the
/// script to its end.
void submit_script(const Job& job, const JobFolder& folder);

/// Finds the job's number in what sbatch or qsub printed. It is empty if there is none.
std::string job_id_in(const std::string& reply);

/// Whether a refusal means only that the user has too many jobs queued just now.
bool is_about_queue_limit(const std::string& reply);

}  // namespace runnel::site::cluster
