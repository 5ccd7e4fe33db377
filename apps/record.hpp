// The result of one test, as `--json` writes it. docs/records.md describes the format.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "core/job.hpp"
#include "core/options.hpp"
#include "support/status.hpp"

namespace runnel::apps {

using Json = nlohmann::ordered_json;

struct Rate {
  double value;
  std::string unit;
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
};

/// Adds what the run used. A failed run loses its rate and its time.
Json to_json(const Record& record, const Job& job, const RuntimeOptions& options);

/// The share of the flops that a GPU did, when host lanes did `cpu_share` and device lanes the
/// rest.
double device_share(double cpu_share = 0);

const char* name_of(Status status);

}  // namespace runnel::apps
