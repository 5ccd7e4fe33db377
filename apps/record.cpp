#include "apps/record.hpp"

#include <fmt/chrono.h>

#include "backends/build_info.hpp"

namespace runnel::apps {

double device_share(double cpu_share) { return build::has_gpu ? 1 - cpu_share : 0; }

const char* name_of(Status status) {
  return status == Status::passed ? "passed" : status == Status::failed ? "failed" : "unchecked";
}

Json to_json(const Record& record, const Job& job, const RuntimeOptions& options) {
  Json json{{"schema", 1}, {"app", record.app}, {"status", name_of(record.status)}};
  if (record.status != Status::failed) {
    if (record.rate) json["rate"] = {{"value", record.rate->value}, {"unit", record.rate->unit}};
    json["seconds"] = record.seconds;
    if (!record.profile.empty()) json["profile"] = record.profile;
  }
  json["device_share"] = device_share(record.cpu_share);
  json["problem"] = record.problem;
  json["answer"] = record.answer;
  json["run"] = {{"finished", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                 {"host", host_name()},
                 {"ranks", world_size()},
                 {"kernels", options.kernels == Kernels::tuned ? "tuned" : "portable"},
                 {"one_lane", options.one_lane},
                 {"arch_mismatch", job.arch_mismatch()}};
  const DeviceInfo& device = job.device();
  json["device"] = {{"name", device.name},
                    {"uuid", device.uuid},
                    {"architecture", device.architecture},
                    {"memory_bytes", device.memory_bytes}};
  json["build"] = {{"version", build::version}, {"target", build::target},
                   {"backend", build::backend}, {"architecture", build::architecture},
                   {"toolkit", build::toolkit}, {"kokkos", build::kokkos},
                   {"blas", build::blas},       {"compiler", build::compiler}};
  return json;
}

}  // namespace runnel::apps
