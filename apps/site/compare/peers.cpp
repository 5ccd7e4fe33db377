// Finding the GPU that would drag every coupled run.
#include <fmt/format.h>

#include <set>

#include "apps/site/compare/comparison.hpp"
#include "runnel/support/statistics.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::site {
namespace {

/// Healthy cards of one model span about 8%.
constexpr double least_shortfall = 0.10;
constexpr std::size_t least_peers = 3;

/// The runs in which a GPU was slow, and those of the healthy GPUs in the same cases.
struct Evidence {
  Runs own;
  Runs peers;
  std::vector<std::string> shortfalls;
};

std::set<std::string> throttle_reasons(const Runs& runs) {
  std::map<std::string, std::size_t> counts;
  for (const Record* run : runs) {
    for (const Json& reason : run->at("/telemetry/throttle_reasons")) {
      if (reason.is_string()) ++counts[reason.get<std::string>()];
    }
  }
  std::set<std::string> common;
  for (const auto& [reason, count] : counts) {
    if (2 * count >= runs.size()) common.insert(reason);
  }
  return common;
}

/// Causes come before their effects: a low cap throttles, and throttling lowers the clock.
std::vector<std::string> signs_in_telemetry(const Evidence& evidence) {
  std::vector<std::string> signs;
  const auto check = [&](const char* what, const char* pointer, const char* unit, double ratio) {
    const auto own = median_at(evidence.own, pointer);
    const auto peers = median_at(evidence.peers, pointer);
    if (!own || !peers || (ratio < 1 ? *own >= ratio * *peers : *own <= ratio * *peers)) return;
    signs.push_back(fmt::format("{} ({:.0f} {} against {:.0f})", what, *own, unit, *peers));
  };
  check("a low power cap", "/telemetry/power_cap_watts", "W", 0.98);
  check("a high temperature", "/telemetry/temperature_celsius", "C", 1.2);
  const std::set<std::string> usual = throttle_reasons(evidence.peers);
  for (const std::string& reason : throttle_reasons(evidence.own)) {
    if (usual.count(reason) == 0) signs.push_back(fmt::format("throttling ({})", reason));
  }
  check("a low SM clock", "/telemetry/sm_clock_mhz", "MHz", 0.95);
  check("a low memory clock", "/telemetry/memory_clock_mhz", "MHz", 0.95);
  return signs;
}

std::string likely_cause(const Evidence& evidence) {
  std::vector<std::string> signs = signs_in_telemetry(evidence);
  for (const std::string& change : software_changes(evidence.peers, evidence.own)) {
    const bool is_its_name = starts_with(change, "host:") || starts_with(change, "GPU:");
    if (!is_its_name) signs.push_back("unlike its peers, " + change);
  }
  if (!signs.empty()) return fmt::format("{}", fmt::join(signs, "; "));
  const auto copies = [](const Record* run) {
    return case_of(*run) == "probe-host-to-device" || case_of(*run) == "probe-device-to-host";
  };
  if (std::all_of(evidence.own.begin(), evidence.own.end(), copies)) {
    return "its PCIe link or NUMA placement, since only copies are slow";
  }
  return evidence.own.back()->at("/telemetry").empty()
             ? "unknown, since its records have no telemetry"
             : "unknown; its clocks, power cap and software are like its peers'";
}

void gather_evidence(const SeriesName& name, const Runs& runs,
                     std::map<std::string, Evidence>& by_uuid) {
  std::map<std::string, Runs> gpus;
  for (const Record* run : timed(runs)) {
    if (run->ranks() == 1 && !run->device_uuid().empty()) gpus[run->device_uuid()].push_back(run);
  }
  if (gpus.size() < least_peers) return;
  std::vector<double> rates;
  rates.reserve(gpus.size());
  for (const auto& [uuid, own] : gpus) rates.push_back(median(rates_of(own)));
  const double usual = median(rates);
  const double among_peers = spread(rates);

  // The faster half stands for the healthy GPUs, and a few of them are enough.
  constexpr std::size_t enough_peers = 16;
  Runs healthy;
  for (const auto& [uuid, own] : gpus) {
    if (healthy.size() < enough_peers && median(rates_of(own)) >= usual) {
      healthy.push_back(own.back());
    }
  }
  for (const auto& [uuid, own] : gpus) {
    const double share = median(rates_of(own)) / usual;
    const double reach = std::max(4 * among_peers, 2 * spread_of_repeats(own));
    if (share > 1 - least_shortfall || -std::log(share) <= reach) continue;
    Evidence& evidence = by_uuid[uuid];
    evidence.own.push_back(own.back());
    evidence.peers.insert(evidence.peers.end(), healthy.begin(), healthy.end());
    evidence.shortfalls.push_back(fmt::format("{}: {:.0f}% of the median of {} GPUs", name.title(),
                                              100 * share, gpus.size()));
  }
}

/// Maps the UUID of each GPU that the runs used to its host.
std::map<std::string, std::string> gpus_used(const RunsBySeries& series) {
  std::map<std::string, std::string> hosts;
  for (const auto& [name, runs] : series) {
    for (const Record* run : runs) {
      hosts[run->device_uuid()] = run->host();
      for (const Json& device : run->at("/devices")) {
        const auto has = [&](const char* key) {
          return device.contains(key) && device[key].is_string();
        };
        if (has("uuid") && has("host")) hosts[device["uuid"]] = device["host"];
      }
    }
  }
  hosts.erase("");
  return hosts;
}

}  // namespace

std::vector<SlowGpu> find_slow_gpus(const RunsBySeries& fresh) {
  std::map<std::string, Evidence> by_uuid;
  for (const auto& [name, runs] : fresh) gather_evidence(name, runs, by_uuid);
  std::vector<SlowGpu> slow;
  for (const auto& [uuid, evidence] : by_uuid) {
    const Record& run = *evidence.own.back();
    slow.push_back(
        {run.host(), uuid, platform_of(run), evidence.shortfalls, likely_cause(evidence)});
  }
  return slow;
}

std::vector<std::string> gpus_not_reached(const RunsBySeries& baseline, const RunsBySeries& fresh) {
  const auto reached = gpus_used(fresh);
  std::map<std::string, std::string> by_host;
  for (const auto& [uuid, host] : gpus_used(baseline)) {
    if (reached.count(uuid) == 0) by_host[host] += " " + uuid;
  }
  std::vector<std::string> lines;
  lines.reserve(by_host.size());
  for (const auto& [host, uuids] : by_host) lines.push_back(fmt::format("{}:{}", host, uuids));
  return lines;
}

}  // namespace runnel::site
