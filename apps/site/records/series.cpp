#include "apps/site/records/series.hpp"

#include "runnel/support/statistics.hpp"

namespace runnel::site {

RunsBySeries by_series(const Runs& runs, const std::function<SeriesName(const Record&)>& name_of) {
  RunsBySeries series;
  for (const Record* run : runs) series[name_of(*run)].push_back(run);
  return series;
}

RunsBySeries by_series(const std::vector<Record>& records) {
  Runs runs;
  runs.reserve(records.size());
  for (const Record& record : records) runs.push_back(&record);
  return by_series(runs, [](const Record& run) {
    return SeriesName{platform_of(run), case_of(run), kernels_of(run)};
  });
}

Runs those_that(const Runs& runs, const std::function<bool(const Record&)>& test) {
  Runs chosen;
  for (const Record* run : runs) {
    if (test(*run)) chosen.push_back(run);
  }
  return chosen;
}

Runs timed(const Runs& runs) {
  return those_that(runs, [](const Record& run) { return run.passed() && run.rate(); });
}

std::vector<double> numbers_at(const Runs& runs, const char* pointer) {
  std::vector<double> values;
  for (const Record* run : runs) {
    if (const auto value = run->number(pointer)) values.push_back(*value);
  }
  return values;
}

std::optional<double> median_at(const Runs& runs, const char* pointer) {
  const std::vector<double> values = numbers_at(runs, pointer);
  return values.empty() ? std::nullopt : std::optional(median(values));
}

}  // namespace runnel::site
