// The result of one test, as `--json` writes it. docs/records.md describes the format.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runnel/core/job/job.hpp"
#include "runnel/core/options.hpp"
#include "runnel/support/index.hpp"
#include "runnel/support/status.hpp"

namespace runnel::apps {

using Json = nlohmann::ordered_json;

struct Rate {
  double value;
  std::string unit;
  std::vector<double> samples = {};  ///< Of the repeats, if the value is their median.
};

/// A number that every right answer shares, on any machine, to within an absolute tolerance.
struct Trait {
  std::string name;
  double value;
  double tolerance;
};
using Fingerprint = std::vector<Trait>;

/// Of one solution, over all ranks. The bytes are a model of the least memory traffic.
struct Work {
  double flops;
  double bytes;
};

struct Record {
  std::string app;
  Status status = Status::failed;
  std::optional<Rate> rate;
  double seconds = 0;
  Json problem = Json::object();
  Json answer = Json::object();
  Json profile = Json::object();
  double cpu_share = 0;  ///< Of the flops, done on host lanes.
  Fingerprint fingerprint = {};
  std::optional<Work> work = std::nullopt;
  Json telemetry = Json::object();
  std::vector<std::string> tuning = {};  ///< The app's options that change the speed alone.
};

/// The keys that all records of one invocation share: its ranks, build and environment. Collective.
Json describe_job(const Job& job, const std::string& driver_version);
/// That description without the idle ranks, and with the number of the rest and of their nodes.
Json among_ranks(Json job, const std::vector<Index>& took_part);

/// Adds what the run used. A failed run loses all that was measured.
Json to_json(const Record& record, const Json& job, const RuntimeOptions& options);

/// Indented, and with bytes that are not UTF-8 replaced.
std::string to_text(const Json& json);

/// The share of the flops that a GPU did, when host lanes did `cpu_share` and device lanes the
/// rest.
double device_share(double cpu_share = 0);

const char* name_of(Status status);
const char* name_of(Kernels kernels);

}  // namespace runnel::apps
