#include "apps/records/telemetry.hpp"

#include <algorithm>
#include <cmath>

namespace runnel::apps {
namespace {

using backend::Reading;

struct Gauge {
  const char* key;
  std::optional<double> Reading::*field;
  bool higher_is_worse;
};

constexpr std::array gauges{Gauge{"power_cap_watts", &Reading::power_cap_watts, false},
                            Gauge{"sm_clock_mhz", &Reading::sm_clock_mhz, false},
                            Gauge{"max_sm_clock_mhz", &Reading::max_sm_clock_mhz, false},
                            Gauge{"memory_clock_mhz", &Reading::memory_clock_mhz, false},
                            Gauge{"temperature_celsius", &Reading::temperature_celsius, true}};

std::optional<double> worst_of(const std::vector<Reading>& gpus, const Gauge& gauge) {
  std::optional<double> worst;
  for (const Reading& gpu : gpus) {
    const auto value = gpu.*gauge.field;
    if (value && (!worst || (*value > *worst) == gauge.higher_is_worse)) worst = value;
  }
  return worst;
}

}  // namespace

Json telemetry_of(const std::string& source, const std::vector<Reading>& gpus, double seconds) {
  Json json{{"source", source}};
  double watts = 0;
  std::optional<backend::Throttling> throttling;
  for (const Reading& gpu : gpus) {
    watts += gpu.watts.value_or(NAN);
    if (gpu.throttling) throttling = throttling.value_or(0) | *gpu.throttling;
  }
  if (watts > 0) {
    json["joules"] = watts * seconds;
    json["watts"] = watts / static_cast<double>(gpus.size());
  }
  for (const Gauge& gauge : gauges) {
    if (const auto worst = worst_of(gpus, gauge)) json[gauge.key] = std::lround(*worst);
  }
  if (!throttling) return json;
  Json& reasons = json["throttle_reasons"] = Json::array();
  for (std::size_t i = 0; i < throttling->size(); ++i) {
    if (throttling->test(i)) reasons.push_back(backend::throttle_reasons[i]);
  }
  return json;
}

std::vector<Reading> gather_usage(const ProcessGrid& grid, const std::optional<Reading>& own) {
  // Each rank fills its own row of a table, in which all that is absent loses to any number.
  constexpr double absent = -HUGE_VAL;
  enum Column : std::size_t { given, watts, throttling, first_gauge };
  constexpr std::size_t width = first_gauge + gauges.size();
  std::vector<double> table(width * grid.ranks(), absent);
  if (own) {
    double* row = &table[width * grid.rank()];
    row[given] = 1;
    row[watts] = own->watts.value_or(absent);
    if (own->throttling) row[throttling] = static_cast<double>(own->throttling->to_ulong());
    for (std::size_t i = 0; i < gauges.size(); ++i)
      row[first_gauge + i] = (*own.*gauges[i].field).value_or(absent);
  }
  table = grid.reduce(table, Reduction::max);

  std::vector<Reading> gpus;
  for (int rank = 0; rank < grid.ranks(); ++rank) {
    const auto cell = [&](std::size_t column) {
      const double value = table[width * rank + column];
      return value > absent ? std::optional(value) : std::nullopt;
    };
    if (!cell(given)) continue;
    Reading& gpu = gpus.emplace_back();
    gpu.watts = cell(watts);
    if (const auto bits = cell(throttling)) gpu.throttling = static_cast<unsigned>(*bits);
    for (std::size_t i = 0; i < gauges.size(); ++i) gpu.*gauges[i].field = cell(first_gauge + i);
  }
  return gpus;
}

}  // namespace runnel::apps
