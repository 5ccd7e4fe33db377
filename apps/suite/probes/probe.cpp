#include "apps/suite/probes/probe.hpp"

namespace runnel::apps {

double time_operation(const Bench& bench, const Microbenchmark& benchmark, AdaptiveTimer& timer,
                      Record& record) {
  const ProcessGrid& grid = bench.grid;
  const double each = timer.seconds_each([&](Index count) {
    benchmark.clear();
    grid.reduce(0, Reduction::max);  // The ranks start together.
    const Stopwatch clock;
    benchmark.run(count);
    const double own = clock.seconds();
    bench.meter.worked_for(own);
    return grid.reduce(own, Reduction::max);
  });
  const bool right = grid.reduce(benchmark.check(timer.last_count()) ? 1 : 0, Reduction::min) > 0;
  if (!right) record.fail("the result is wrong");
  return each;
}

Record probe_record(const std::string& probe, const Rate& rate, Work work) {
  Record record("probe", Status::passed);
  record.set_rate(rate);
  record.set_work(work);
  record["seconds"] = 1;
  record["problem"]["probe"] = probe;
  return record;
}

Trial trial_of(const Bench& bench, const Microbenchmark& benchmark, double least_seconds,
               const Record& at_one_second) {
  return [=, &bench, timer = AdaptiveTimer(least_seconds)]() mutable {
    Record record = at_one_second;
    const double seconds = time_operation(bench, benchmark, timer, record);
    record["seconds"] = record.number("/seconds").value() * seconds;
    record.set_rate({record.number("/rate/value").value() / seconds, record.unit()});
    return record;
  };
}

}  // namespace runnel::apps
