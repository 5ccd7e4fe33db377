#include "apps/suite/repeats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runnel/support/statistics.hpp"

namespace runnel::apps {
namespace {

void fail_unless_it_agrees(Record& record, const Fingerprint& first) {
  for (std::size_t i = 0; i < first.size() && record.status == Status::passed; ++i) {
    const Trait& trait = record.fingerprint.at(i);
    if (std::abs(trait.value - first[i].value) <= trait.tolerance) continue;
    record.status = Status::failed;
    record.answer["error"] = fmt::format("{} was {} in one run, and {} in another", trait.name,
                                         first[i].value, trait.value);
  }
}

}  // namespace

Record repeat(const Trial& trial, int repeats, Meter& meter) {
  Record warm_up = trial();
  if (warm_up.status == Status::failed) return warm_up;
  meter.take();

  std::vector<Record> records;
  std::vector<double> rates;
  for (int done = 0; done < repeats; ++done) {
    Record& record = records.emplace_back(trial());
    fail_unless_it_agrees(record, warm_up.fingerprint);
    if (record.status == Status::failed) return record;
    rates.push_back(record.rate.value().value);
  }

  const double typical = median(rates);
  const auto nearest = std::min_element(rates.begin(), rates.end(), [&](double a, double b) {
    return std::abs(a - typical) < std::abs(b - typical);
  });
  Record middle = records[nearest - rates.begin()];
  middle.seconds *= *nearest / typical;
  middle.rate = Rate{typical, middle.rate.value().unit, rates};
  return middle;
}

}  // namespace runnel::apps
