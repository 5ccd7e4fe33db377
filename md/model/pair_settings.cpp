#include "runnel/md/model/pair_settings.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/support/error.hpp"

namespace runnel::md {

const std::vector<std::string>& pair_style_names() {
  static const std::vector<std::string> names{"lj/cut", "lj/cut/coul/cut", "lj/cut/coul/dsf",
                                              "eam",    "eam/alloy",       "eam/fs"};
  return names;
}

std::string without_accelerator_suffix(std::string style) {
  for (const std::string suffix : {"/device", "/host", "/kk", "/gpu", "/omp", "/opt", "/intel"}) {
    const std::size_t at = style.rfind(suffix);
    if (at != std::string::npos && at + suffix.size() == style.size()) style.erase(at);
  }
  return style;
}

const std::string& PairSettings::style_name() const {
  return pair_style_names().at(static_cast<int>(style) - 1);
}

double LennardJones::energy_at(double distance) const {
  const double attraction = std::pow(sigma / distance, 6);
  return 4 * epsilon * attraction * (attraction - 1);
}

LennardJones PairSettings::coefficients_from(const std::vector<double>& values) const {
  LennardJones pair{values.at(0), values.at(1), values.size() > 2 ? values[2] : default_cutoff,
                    default_coulomb_cutoff};
  if (style == PairStyle::lj_cut_coul_cut && values.size() > 2) pair.coulomb_cutoff = values.back();
  if (pair.sigma < 0) throw InputError("sigma must not be negative");
  if (values.size() > 2 && std::min(values[2], values.back()) <= 0)
    throw InputError("a cutoff must be positive");
  return pair;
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
                     mix_lengths(a.cutoff, b.cutoff),
                     mix_lengths(a.coulomb_cutoff, b.coulomb_cutoff)};
  if (mixing == Mixing::sixthpower && mixed.sigma > 0) {
    mixed.epsilon *= std::pow(a.sigma * b.sigma / (mixed.sigma * mixed.sigma), 3);
  }
  return mixed;
}

double PairSettings::longest_cutoff() const {
  if (is_embedded_atom()) return eam ? eam->cutoff : 0;
  double longest = 0;
  for (const auto& row : given) {
    for (const auto& pair : row) {
      if (pair) longest = std::max({longest, pair->cutoff, pair->coulomb_cutoff});
    }
  }
  return longest;
}

DsfShifts::DsfShifts(double damping, double cutoff) {
  const double screened = std::erfc(damping * cutoff) / cutoff;
  force = -(screened + M_2_SQRTPI * damping * std::exp(-std::pow(damping * cutoff, 2))) / cutoff;
  energy = screened - force * cutoff;
  self_energy = -(energy + M_2_SQRTPI * damping) / 2;
}

}  // namespace runnel::md
