#include "apps/site/compare/series.hpp"

#include <fmt/format.h>

#include "runnel/support/error.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::site {
namespace {

template <class Test>
Runs those_that(const Runs& runs, Test test) {
  Runs chosen;
  std::copy_if(runs.begin(), runs.end(), std::back_inserter(chosen), test);
  return chosen;
}

void require_same_problem(const Record& first, const Record& other) {
  const bool same_unit = !first.rate || !other.rate || first.unit == other.unit;
  if (same_unit && same_problem(first, other)) return;
  const auto described = [](const Record& record) {
    Json problem = problem_solved(record);
    problem.update({{"app", record.app}, {"the unit", record.unit}});
    return problem;
  };
  const Json one = described(first);
  const Json two = described(other);
  Json either = one;
  either.update(two);
  std::vector<std::string> differences;
  for (const auto& entry : either.items()) {
    const Json before = one.value(entry.key(), Json());
    const Json after = two.value(entry.key(), Json());
    if (before == after) continue;
    differences.push_back(fmt::format("{} is {} and {}", entry.key(), before.dump(), after.dump()));
  }
  if (commands_differ(first, other))
    differences.emplace_back("the scripts or their variables differ");
  throw InputError(fmt::format(
      "{} is not the same problem in {} and {}: {}. Keep a folder and a baseline for each, or "
      "after a lasting change use `accept --replace`",
      first.case_name, first.file, other.file, fmt::join(differences, "; ")));
}

}  // namespace

RunsBySeries by_series(const std::vector<Record>& records) {
  RunsBySeries series;
  for (const Record& record : records) {
    series[{record.platform, record.case_name, record.kernels}].push_back(&record);
  }
  return series;
}

Index generation_of(const Record& record) {
  return static_cast<Index>(
      std::clamp(record.number("/accepted/generation").value_or(1), 1.0, 1e9));
}

RunsBySeries baseline_in_force(const std::vector<Record>& records) {
  RunsBySeries baseline;
  for (const auto& [name, runs] : by_series(records)) {
    const Runs passed = with_status(runs, Status::passed);
    if (passed.empty()) continue;
    Index last = 1;
    for (const Record* run : passed) last = std::max(last, generation_of(*run));
    baseline[name] =
        those_that(passed, [&](const Record* run) { return generation_of(*run) == last; });
  }
  return baseline;
}

Runs with_status(const Runs& runs, Status status) {
  return those_that(runs, [&](const Record* run) { return run->status == status; });
}

Runs timed(const Runs& runs) {
  return those_that(runs,
                    [](const Record* run) { return run->status == Status::passed && run->rate; });
}

std::vector<double> rates_of(const Runs& runs) {
  std::vector<double> rates;
  for (const Record* run : runs) {
    if (run->rate) rates.push_back(*run->rate);
  }
  return rates;
}

std::optional<double> median_at(const Runs& runs, const char* pointer) {
  std::vector<double> values;
  for (const Record* run : runs) {
    if (const auto value = run->number(pointer)) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

void require_same_problems(const RunsBySeries& baseline, const RunsBySeries& fresh) {
  // Rates are compared within a series, and answers across all the series of a case.
  std::map<SeriesName, const Record*> first_timed;
  std::map<std::string, const Record*> first_answered;
  for (const RunsBySeries* side : {&baseline, &fresh}) {
    for (const auto& [name, runs] : *side) {
      for (const Record* run : with_status(runs, Status::passed)) {
        require_same_problem(*first_timed.try_emplace(name, run).first->second, *run);
        if (run->at("/fingerprint").empty()) continue;
        require_same_problem(*first_answered.try_emplace(name.case_name, run).first->second, *run);
      }
    }
  }
}

}  // namespace runnel::site
