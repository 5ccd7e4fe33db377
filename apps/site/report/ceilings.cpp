#include "apps/site/report/ceilings.hpp"

#include <set>

#include "apps/site/report/figures.hpp"

namespace runnel::site::report {
namespace {

/// Ranks that share a GPU count once.
double device_count(const Record& record) {
  std::set<Json> uuids;
  for (const Json& device : record.at("/devices")) {
    if (device.contains("uuid")) uuids.insert(device["uuid"]);
  }
  if (!record.device_uuid().empty() && !uuids.empty()) return static_cast<double>(uuids.size());
  return quantity(record, "/run/ranks").value_or(1);
}

void lift(std::optional<double>& ceiling, std::optional<double> value) {
  ceiling = std::max(ceiling, value);
}

std::optional<Efficiency> share_of(const Roof& roof, const Result& result, const char* flops_name,
                                   const char* memory_name) {
  const auto gflops = gflops_per_device(result);
  if (!gflops || !roof.gflops) return std::nullopt;
  const double devices = device_count(*result.record);
  const auto named = [&](const char* name, double ceiling, const char* unit) {
    const std::string times = devices > 1 ? fmt::format("{} x ", devices) : "";
    return fmt::format("{} ({}{})", name, times, figure(ceiling, unit));
  };
  if (result.flops_per_byte && roof.gbytes_per_second) {
    const double memory_bound = *result.flops_per_byte * *roof.gbytes_per_second;
    if (memory_bound < *roof.gflops) {
      return Efficiency{*gflops / memory_bound,
                        named(memory_name, *roof.gbytes_per_second, "GB/s")};
    }
  }
  return Efficiency{*gflops / *roof.gflops, named(flops_name, *roof.gflops, "GFLOP/s")};
}

}  // namespace

Ceilings::Ceilings(const ResultSet& results) {
  for (const Case& entry : results.cases) {
    for (const Series& series : entry.series) {
      const Result& result = series.newest();
      const Record& record = *result.record;
      Roofs& roofs = roofs_[device_of(record)];
      if (entry.name == "probe-dgemm") lift(roofs.measured.gflops, result.rate);
      if (entry.name == "probe-memory") lift(roofs.measured.gbytes_per_second, result.rate);
      lift(roofs.measured.gflops, quantity(record, "/profile/dgemm_gflops"));
      lift(roofs.datasheet.gflops, quantity(record, "/device/peak_gflops"));
      lift(roofs.datasheet.gbytes_per_second, quantity(record, "/device/peak_gbytes_per_second"));
    }
  }
}

Roofs Ceilings::roofs_of(const Record& record) const {
  const auto found = roofs_.find(device_of(record));
  return found == roofs_.end() ? Roofs{} : found->second;
}

std::optional<Efficiency> Ceilings::of_measured(const Result& result) const {
  return share_of(roofs_of(*result.record).measured, result, "measured DGEMM",
                  "measured memory bandwidth");
}

std::optional<Efficiency> Ceilings::of_datasheet(const Result& result) const {
  return share_of(roofs_of(*result.record).datasheet, result, "datasheet FP64 peak",
                  "datasheet memory bandwidth");
}

std::string device_of(const Record& record) {
  const bool names_a_model = !record.device_uuid().empty() || is_imported(record);
  const auto model = names_a_model ? record.text("/device/name") : std::nullopt;
  return model.value_or(platform_of(record, 1));
}

std::optional<double> gflops_per_device(const Result& result) {
  const Record& record = *result.record;
  const bool is_fp64 = record.text("/problem/precision").value_or("double") == "double";
  if (!result.gflops || record.app() == "probe" || !is_fp64) return std::nullopt;
  // What the CPU did beside a GPU is not the GPU's.
  const double share =
      record.device_uuid().empty() ? 1 : record.number("/device_share").value_or(1);
  if (share <= 0) return std::nullopt;
  return *result.gflops * std::min(share, 1.0) / device_count(record);
}

}  // namespace runnel::site::report
