#include "apps/site/cluster/jobs/job_folder.hpp"

#include <set>

#include "apps/site/cluster/jobs/scheduler.hpp"
#include "apps/site/cluster/stored.hpp"

namespace runnel::site::cluster {

void to_json(Json& json, const Scheduler& scheduler) { json = name_of(scheduler); }
void from_json(const Json& json, Scheduler& scheduler) {
  scheduler = scheduler_named(json.get<std::string>()).value_or(Scheduler::none);
}

void to_json(Json& json, const Step& step) {
  json["name"] = step.name;
  if (step.gpu) json["gpu"] = *step.gpu;
}
void from_json(const Json& json, Step& step) {
  json.at("name").get_to(step.name);
  if (json.contains("gpu")) step.gpu = json.at("gpu").get<int>();
}

// These members' names are the keys of the stored files, so they must not change.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, name, scheduler, model, node, steps, work, leaves_records,
                                   obstacle)

void JobFolder::save(const Job& job) const { store(file(job, ".job"), job); }

std::vector<Job> JobFolder::saved_jobs() const {
  std::vector<Job> found;
  std::error_code no_folder;
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(jobs(), no_folder), {})) {
    if (entry.extension() != ".job") continue;
    load(entry, [&](const Json& object) { found.push_back(object.get<Job>()); });
  }
  return found;
}

std::string JobFolder::reply(const Job& job) const {
  return fs::exists(file(job, ".reply")) ? read_file(file(job, ".reply")) : "";
}

std::string JobFolder::id(const Job& job) const { return job_id_in(reply(job)); }

}  // namespace runnel::site::cluster
