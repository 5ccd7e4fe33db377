#include "md/system.hpp"

#include <algorithm>
#include <cmath>

namespace runnel::md {

std::optional<Units> Units::named(const std::string& name) {
  if (name == "lj") return Units{};
  if (name == "metal") return Units{name, 8.617343e-5, 1.0364269e-4, 1.6021765e6, 0.001, 2, 1e-3};
  if (name == "real")
    return Units{name, 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 1, 2, 1e-6};
  return std::nullopt;
}

double LennardJones::energy_at(double distance) const {
  const double attraction = std::pow(sigma / distance, 6);
  return 4 * epsilon * attraction * (attraction - 1);
}

LennardJones PairSettings::between(int i, int j) const {
  if (const auto& explicit_pair = given[std::min(i, j)][std::max(i, j)]) return *explicit_pair;
  const LennardJones a = given[i][i].value();
  const LennardJones b = given[j][j].value();
  const auto mix_lengths = [this](double x, double y) {
    if (mixing == Mixing::geometric) return std::sqrt(x * y);
    if (mixing == Mixing::arithmetic) return (x + y) / 2;
    return std::pow((std::pow(x, 6) + std::pow(y, 6)) / 2, 1.0 / 6);
  };
  LennardJones mixed{std::sqrt(a.epsilon * b.epsilon), mix_lengths(a.sigma, b.sigma),
                     mix_lengths(a.cutoff, b.cutoff)};
  if (mixing == Mixing::sixthpower && mixed.sigma > 0) {
    mixed.epsilon *= std::pow(a.sigma * b.sigma / (mixed.sigma * mixed.sigma), 3);
  }
  return mixed;
}

double PairSettings::longest_cutoff() const {
  double longest = 0;
  for (const auto& row : given) {
    for (const auto& pair : row) longest = std::max(longest, pair ? pair->cutoff : 0);
  }
  return longest;
}

double System::mean_neighbors(Index atom_count) const {
  return static_cast<double>(atom_count) / box.volume() * 4 / 3 * M_PI * std::pow(list_range(), 3);
}

double System::temperature(double sum_mv2) const {
  const auto freedom = static_cast<double>(3 * atoms.size() - 3);
  return freedom > 0 ? sum_mv2 * units.mv2_to_energy / (freedom * units.boltzmann) : 0;
}

}  // namespace runnel::md
