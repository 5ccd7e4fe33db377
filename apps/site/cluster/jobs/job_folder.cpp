#include "apps/site/cluster/jobs/job_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <set>

#include "apps/site/cluster/jobs/scheduler.hpp"
#include "apps/site/cluster/stored.hpp"

namespace runnel::site::cluster {
namespace {

Job job_from(const Json& object) {
  Job job;
  object.at("name").get_to(job.name);
  job.scheduler =
      scheduler_named(object.at("scheduler").get<std::string>()).value_or(Scheduler::none);
  object.at("model").get_to(job.model);
  object.at("node").get_to(job.node);
  object.at("work").get_to(job.work);
  object.at("leaves_records").get_to(job.leaves_records);
  object.at("obstacle").get_to(job.obstacle);
  for (const Json& entry : object.at("steps")) {
    Step& step = job.steps.emplace_back();
    entry.at("name").get_to(step.name);
    if (entry.contains("gpu")) step.gpu = entry.at("gpu").get<int>();
  }
  return job;
}

}  // namespace

void JobFolder::save(const Job& job) const {
  Json steps = Json::array();
  for (const Step& step : job.steps) {
    steps.push_back({{"name", step.name}});
    if (step.gpu) steps.back()["gpu"] = *step.gpu;
  }
  store(file(job, ".job"), {{"name", job.name},
                            {"scheduler", name_of(job.scheduler)},
                            {"model", job.model},
                            {"node", job.node},
                            {"steps", steps},
                            {"work", job.work},
                            {"leaves_records", job.leaves_records},
                            {"obstacle", job.obstacle}});
}

std::vector<Job> JobFolder::saved_jobs() const {
  std::vector<Job> found;
  std::error_code no_folder;
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(jobs(), no_folder), {})) {
    if (entry.extension() != ".job") continue;
    load(entry, [&](const Json& object) { found.push_back(job_from(object)); });
  }
  return found;
}

std::string JobFolder::reply(const Job& job) const {
  return fs::exists(file(job, ".reply")) ? read_file(file(job, ".reply")) : "";
}

std::string JobFolder::id(const Job& job) const { return job_id_in(reply(job)); }

FolderLock::FolderLock(const JobFolder& folder) {
  make_folder(folder.jobs());
  const fs::path file = folder.jobs() / ".lock";
  require_writable(file);
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // Some parallel file systems have no locks, which is no reason to stop.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw EnvironmentError("another 'runnel-site submit' is at work in " + folder.root().string());
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace runnel::site::cluster
