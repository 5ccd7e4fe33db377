#include "runnel/md/timings.hpp"

#include <algorithm>

namespace runnel::md {

Timings timings_over(const ProcessGrid& ranks, PhaseClock<Phase>& clock, double loop_seconds,
                     double seconds_forwarding, const CommStatistics& messages) {
  const auto mean = [&](double value) {
    return ranks.reduce(value, Reduction::sum) / ranks.ranks();
  };
  Timings timings;
  timings.ranks = ranks.ranks();
  double unexplained = loop_seconds;
  for (int index = 0; index < phases; ++index) {
    const auto phase = static_cast<Phase>(index);
    const double own = phase == Phase::other ? std::max(unexplained, 0.0) : clock.seconds_in(phase);
    unexplained -= own;
    timings.seconds[index] = {ranks.reduce(own, Reduction::min), mean(own),
                              ranks.reduce(own, Reduction::max), mean(own * own)};
  }
  timings.messages = ranks.total_of(messages);
  timings.hidden_seconds = mean(std::max(seconds_forwarding - clock.seconds_in(Phase::comm), 0.0));
  return timings;
}

}  // namespace runnel::md
