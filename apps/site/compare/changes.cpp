// Finding what differs between two sets of runs, as lines such as "driver: 550 -> 560".
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "apps/site/compare/comparison.hpp"

namespace runnel::site {
namespace {

struct Field {
  const char* label;
  const char* pointer;
};

constexpr std::array software_fields{Field{"driver", "/environment/driver"},
                                     Field{"toolkit", "/environment/toolkit"},
                                     Field{"MPI", "/environment/mpi"},
                                     Field{"modules", "/environment/modules"},
                                     Field{"kernel", "/environment/kernel"},
                                     Field{"Runnel", "/build/version"},
                                     Field{"revision", "/build/revision"},
                                     Field{"compiler", "/build/compiler"},
                                     Field{"Kokkos", "/build/kokkos"},
                                     Field{"BLAS", "/build/blas"},
                                     Field{"built for", "/build/architecture"},
                                     Field{"built with toolkit", "/build/toolkit"},
                                     Field{"built with MPI", "/build/mpi"},
                                     Field{"built with modules", "/build/modules"},
                                     Field{"architecture mismatch", "/run/arch_mismatch"},
                                     Field{"GPU-aware MPI", "/run/gpu_aware_mpi"},
                                     Field{"threads", "/run/threads"},
                                     Field{"one lane", "/run/one_lane"},
                                     Field{"host", "/run/host"},
                                     Field{"GPU", "/device/uuid"}};

constexpr std::array setting_fields{Field{"NB", "/problem/nb"},
                                    Field{"P", "/problem/p"},
                                    Field{"Q", "/problem/q"},
                                    Field{"options", "/run/tuning"},
                                    Field{"matrix in host memory", "/profile/offloaded"},
                                    Field{"throttling", "/telemetry/throttle_reasons"}};

constexpr std::array measured_fields{Field{"power cap (W)", "/telemetry/power_cap_watts"},
                                     Field{"SM clock (MHz)", "/telemetry/sm_clock_mhz"},
                                     Field{"memory clock (MHz)", "/telemetry/memory_clock_mhz"},
                                     Field{"GPU's share of the flops", "/device_share"}};

/// A list is shown without what `other` also has.
std::string shown_beside(const Json& value, const Json& other) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.dump();
  std::vector<std::string> own;
  for (const Json& item : value) {
    const bool is_shared = std::find(other.begin(), other.end(), item) != other.end();
    if (!is_shared) own.push_back(shown_beside(item, Json()));
  }
  return own.empty() ? "(none)" : fmt::format("{}", fmt::join(own, " "));
}

/// Finds the newest value that no earlier run had, and shows it beside the last earlier one.
std::optional<std::string> change_of(Field field, const Runs& before, const Runs& after) {
  std::set<Json> known{Json()};
  Json last;
  for (const Record* run : before) {
    const Json& value = run->at(field.pointer);
    if (!value.is_null()) last = value;
    known.insert(value);
  }
  for (auto run = after.rbegin(); run != after.rend() && !last.is_null(); ++run) {
    const Json& value = (*run)->at(field.pointer);
    if (known.count(value) > 0) continue;
    const std::string from = shown_beside(last, value);
    const std::string to = shown_beside(value, last);
    if (from == to) return fmt::format("{}: in another order", field.label);
    return fmt::format("{}: {} -> {}", field.label, from, to);
  }
  return std::nullopt;
}

template <class Fields>
std::vector<std::string> changes_of(const Fields& fields, const Runs& before, const Runs& after) {
  std::vector<std::string> changes;
  for (const Field field : fields) {
    if (const auto change = change_of(field, before, after)) changes.push_back(*change);
  }
  return changes;
}

}  // namespace

std::vector<std::string> software_changes(const Runs& before, const Runs& after) {
  return changes_of(software_fields, before, after);
}

std::vector<std::string> condition_changes(const Runs& before, const Runs& after) {
  constexpr double jitter = 0.02;
  std::vector<std::string> changes = changes_of(setting_fields, before, after);
  for (const auto& [label, pointer] : measured_fields) {
    const auto from = median_at(before, pointer);
    const auto to = median_at(after, pointer);
    if (!from || !to || std::abs(*to - *from) <= jitter * *from) continue;
    changes.push_back(fmt::format("{}: {:.4g} -> {:.4g}", label, *from, *to));
  }
  return changes;
}

}  // namespace runnel::site
