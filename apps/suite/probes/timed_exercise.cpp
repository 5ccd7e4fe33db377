#include "apps/suite/probes/timed_exercise.hpp"

namespace runnel::apps {

std::optional<double> TimedExercise::seconds() {
  const ProcessGrid& grid = bench_.grid;
  const double each = pace_.seconds_each([&](Index count) {
    exercise_.clear();
    grid.reduce(0, Reduction::max);  // The ranks start together.
    const Stopwatch clock;
    exercise_.run(count);
    const double own = clock.seconds();
    bench_.meter.worked_for(own);
    return grid.reduce(own, Reduction::max);
  });
  const bool right = grid.reduce(exercise_.check(pace_.count()) ? 1 : 0, Reduction::min) > 0;
  return right ? std::optional(each) : std::nullopt;
}

Record probe_record(const std::string& probe, Rate rate, Work work) {
  Record record{"probe", Status::passed, std::move(rate), 1};
  record.problem = {{"probe", probe}};
  record.work = work;
  return record;
}

Trial trial_of(TimedExercise timed, Record at_one_second) {
  return [timed = std::move(timed), nominal = std::move(at_one_second)]() mutable {
    Record record = nominal;
    const auto seconds = timed.seconds();
    if (!seconds) record.status = Status::failed;
    if (record.status == Status::failed) record.answer = {{"error", "the result is wrong"}};
    record.seconds *= seconds.value_or(1);
    record.rate.value().value /= seconds.value_or(1);
    return record;
  };
}

}  // namespace runnel::apps
