#include "apps/site/report/portability.hpp"

#include "apps/site/report/figures.hpp"

namespace runnel::site::report {
namespace {

/// Finds the best rate of any build, kernels or imported program on the same hardware.
double best_rate_beside(const Result& result, const Case& entry) {
  const auto hardware = [](const Result& any) {
    return std::pair(device_of(*any.record), any.record->ranks());
  };
  double best = 0;
  for (const Series& series : entry.series) {
    const Result& other = series.newest();
    if (hardware(other) == hardware(result)) best = std::max(best, other.rate.value_or(0));
  }
  return best;
}

std::optional<double> harmonic_mean(const std::vector<double>& values, std::size_t expected) {
  if (values.size() < expected) return std::nullopt;
  double inverses = 0;
  for (const double value : values) inverses += 1 / value;
  return static_cast<double>(values.size()) / inverses;
}

}  // namespace

std::optional<Portability> portability_of(const Case& entry, const std::string& kernels,
                                          const Ceilings& ceilings) {
  std::map<std::string, const Result*> fastest;
  for (const Series& series : entry.series) {
    if (series.imported || series.kernels != kernels) continue;
    const Result*& best = fastest[series.platform];
    if (best == nullptr || series.newest().rate > best->rate) best = &series.newest();
  }
  if (entry.is_probe() || fastest.size() < 2) return std::nullopt;

  Portability portability;
  std::vector<double> of_ceiling;
  std::vector<double> of_best;
  std::vector<std::string> obstacles;
  bool failed = false;
  for (const auto& [platform, result] : fastest) {
    portability.platforms.push_back(platform);
    if (!result->rate) {
      failed = failed || result->failures > 0;
      obstacles.push_back(result->verdict() + " on " + platform);
      continue;
    }
    of_best.push_back(*result->rate / best_rate_beside(*result, entry));
    if (const auto efficiency = ceilings.of_measured(*result)) {
      of_ceiling.push_back(efficiency->fraction);
    } else {
      obstacles.push_back("no measured efficiency on " + platform);
    }
  }
  portability.architectural = failed ? 0.0 : harmonic_mean(of_ceiling, fastest.size());
  portability.application = failed ? 0.0 : harmonic_mean(of_best, fastest.size());
  portability.obstacle = listed(obstacles, "; ");
  return portability;
}

}  // namespace runnel::site::report
