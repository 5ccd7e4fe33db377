// Records whose rates can be compared with one another.
#pragma once

#include <map>
#include <tuple>

#include "apps/site/records/records.hpp"
#include "runnel/support/index.hpp"

namespace runnel::site {

/// Oldest first.
using Runs = std::vector<const Record*>;

struct SeriesName {
  std::string platform;
  std::string case_name;
  std::string kernels;

  bool operator<(const SeriesName& other) const {
    return std::tie(platform, case_name, kernels) <
           std::tie(other.platform, other.case_name, other.kernels);
  }
  /// Such as "hpl-16384 (tuned)".
  std::string title() const { return case_name + " (" + kernels + ")"; }
};

using RunsBySeries = std::map<SeriesName, Runs>;

RunsBySeries by_series(const std::vector<Record>& records);

/// Each `accept --replace` of a series begins a new generation of it.
Index generation_of(const Record& record);

/// The passed records of each series' last generation.
RunsBySeries baseline_in_force(const std::vector<Record>& records);

Runs with_status(const Runs& runs, Status status);
/// Those that passed and have a rate.
Runs timed(const Runs& runs);
std::vector<double> rates_of(const Runs& runs);
/// Of those that have the number at that JSON pointer.
std::optional<double> median_at(const Runs& runs, const char* pointer);

/// Throws InputError, with the differences, if one name stands for two problems.
void require_same_problems(const RunsBySeries& baseline, const RunsBySeries& fresh);

}  // namespace runnel::site
