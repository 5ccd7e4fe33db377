// From a profile and the user's wishes to jobs and their scripts.
#pragma once

#include "apps/site/cluster/build.hpp"
#include "apps/site/cluster/jobs/job_folder.hpp"

namespace runnel::site::cluster {

struct Wishes {
  Words command;  ///< The arguments of runnel.
  bool skip_doctor = false;
  int nodes = 1;
  int gpus_per_node = 0;  ///< 0 for the profile's.
  bool sweep = false;
  std::string nodes_file;  ///< For a sweep: saved scheduler text, in place of asking.
};

/// What a job asks the scheduler for. All but `nodes` are for each node.
struct Shape {
  int nodes = 1;
  int gpus = 1;
  int ranks = 1;
  int cores_per_rank = 1;
  int threads_per_rank = 1;
};

struct PlannedJob {
  Job job;
  Model model;
  Build build;
  Shape shape;
  Words command;
  bool runs_doctor = true;
};

/// A job for each model, or in a sweep for each node of each model. One that cannot run, such as on
/// a node that is down, is there too, with its obstacle.
std::vector<PlannedJob> plan_jobs(const Profile& profile, const Wishes& wishes,
                                  const fs::path& checkout);

/// The option by which the command writes records; empty if it writes none.
std::string records_option(const Words& command);

/// A script for these of the job's steps. They run in the current folder.
std::string job_script(const PlannedJob& planned, const std::vector<Step>& steps,
                       const JobFolder& folder);

}  // namespace runnel::site::cluster
