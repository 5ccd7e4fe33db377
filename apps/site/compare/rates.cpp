#include "apps/site/compare/rates.hpp"

#include "runnel/support/statistics.hpp"

namespace runnel::site {
namespace {

constexpr double spreads_in_noise = 3;
constexpr double noisy_spread = 0.2;
/// Where noise could hide a drop of this size, nothing is called the same.
constexpr double largest_hidden_drop = 0.25;

bool is_on_cpu(const Runs& runs) { return runs.back()->device_uuid().empty(); }

/// On a CPU the launch probe times a barrier, which depends on the cores that the threads get.
bool is_cpu_launch(const Runs& runs) {
  return is_on_cpu(runs) && case_of(*runs.back()) == "probe-launch";
}

/// Repeats within a run share its node, its memory and its neighbours, so they understate the
/// spread between runs. This guess counts as one more run until the baseline outweighs it.
double assumed_spread(const Runs& runs, Machine machine) {
  if (is_cpu_launch(runs)) return 0.4;
  return machine == Machine::noisy ? noisy_spread : 0.05;
}

double noise_of_baseline(const Runs& runs, Machine machine) {
  const auto count = static_cast<double>(runs.size());
  const double seen = spread(rates_of(runs));
  const double between_runs =
      std::hypot(assumed_spread(runs, machine), seen * std::sqrt(count - 1));
  return std::max(between_runs / std::sqrt(count), spread_of_repeats(runs));
}

/// Returns the slowest and the fastest rate, after leaving out one in twenty at each end.
std::pair<double, double> usual_range(std::vector<double> rates) {
  std::sort(rates.begin(), rates.end());
  const std::size_t unusual = rates.size() / 20;
  return {rates[unusual], rates[rates.size() - 1 - unusual]};
}

}  // namespace

double spread_of_repeats(const Runs& runs) {
  double sum = 0;
  for (const Record* run : runs) sum += spread(run->samples());
  return sum / static_cast<double>(runs.size());
}

RateJudgement judge_rates(const Runs& baseline, const Runs& fresh, double tolerance,
                          Machine machine) {
  const double rate = median(rates_of(fresh));
  const double change = rate / median(rates_of(baseline)) - 1;
  const double before = noise_of_baseline(baseline, machine);
  const double after = std::max({before, spread(rates_of(fresh)), spread_of_repeats(fresh),
                                 machine == Machine::noisy ? noisy_spread : 0});
  // Distances are logarithms, so that half the speed is as far away as twice the speed.
  const double reach = spreads_in_noise * std::hypot(before, after);
  const double noise = 1 - std::exp(-reach);

  // A spread overlooks a machine that is slow now and then, but its accepted runs do not.
  const auto [slowest, fastest] = usual_range(rates_of(baseline));
  const bool beyond_noise = std::abs(std::log1p(change)) > reach;
  if (beyond_noise && rate < slowest * (1 - tolerance)) return {Verdict::slower, change, noise};
  if (beyond_noise && rate > fastest * (1 + tolerance)) return {Verdict::faster, change, noise};
  const bool is_same =
      std::abs(change) <= 2 * tolerance && noise <= std::max(largest_hidden_drop, tolerance);
  return {is_same ? Verdict::same : Verdict::too_noisy, change, noise};
}

Machine machine_of(const std::vector<std::pair<Runs, Runs>>& baselines_and_fresh,
                   double tolerance) {
  constexpr int fewest_cases = 6;
  constexpr double largest_steady_change = 0.065;  // It is a root mean square.
  int cases = 0;
  double squares = 0;
  for (const auto& [baseline, fresh] : baselines_and_fresh) {
    if (!is_on_cpu(fresh) || is_cpu_launch(fresh)) continue;
    const RateJudgement judgement = judge_rates(baseline, fresh, tolerance);
    if (judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster) continue;
    ++cases;
    squares += std::pow(std::log1p(judgement.change), 2);
  }
  const bool moved = cases >= fewest_cases && std::sqrt(squares / cases) > largest_steady_change;
  return moved ? Machine::noisy : Machine::steady;
}

}  // namespace runnel::site
