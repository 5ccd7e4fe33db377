// What the CHARMM pair styles share: a Lennard-Jones term that is switched off smoothly.
#pragma once

#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

struct CharmmStyle : StyleDefaults {
  static constexpr std::size_t most_cutoffs = 2;
  static constexpr bool uses_charges = true;
  static constexpr bool is_switched = true;

  static void read_arguments(PairSettings& pair, const NextNumber& next) {
    pair.inner_cutoff = next("the inner cutoff");
  }
};

template <class Real>
struct alignas(2 * sizeof(Real)) CharmmCoefficients {
  Real repulsion;
  Real attraction;

  static CharmmCoefficients of(const LennardJones& pair, bool /*shift*/) {
    const double sigma6 = std::pow(pair.sigma, 6);
    return {Real(4 * pair.epsilon * sigma6 * sigma6), Real(4 * pair.epsilon * sigma6)};
  }
};

/// Falls from 1 at the inner cutoff to 0 at the outer one, as a cubic in r^2.
template <class Real>
struct Switch {
  Real inner2;
  Real per_width;

  Switch(double inner, double outer)
      : inner2(inner * inner), per_width(1 / (outer * outer - inner * inner)) {}

  /// How far the switch has gone, from 0 to 1.
  RUNNEL_FUNCTION Real progress(Distance<Real> distance) const {
    return backend::saturate((distance.squared - inner2) * per_width, distance.math);
  }
  static RUNNEL_FUNCTION Real value(Real t) { return 1 + t * t * (2 * t - 3); }
  /// Minus the derivative by r, over r.
  RUNNEL_FUNCTION Real decline(Real t) const { return 12 * per_width * (t - t * t); }

  RUNNEL_FUNCTION PairTerm<Real> lennard_jones(const CharmmCoefficients<Real>& pair,
                                               Distance<Real> distance) const {
    const Real inverse2 = distance.inverse * distance.inverse;
    const Real inverse6 = inverse2 * inverse2 * inverse2;
    // These two still lack a factor of r^-6.
    const Real energy = pair.repulsion * inverse6 - pair.attraction;
    const Real force = (pair.repulsion * inverse6 + energy) * (6 * inverse2);
    const Real t = progress(distance);
    return {(force * value(t) + energy * decline(t)) * inverse6, energy * value(t) * inverse6};
  }
};

/// The switch and its derivative by r, as CHARMM's papers write them, for the direct sums.
inline std::pair<double, double> switch_at(double r, double inner, double outer) {
  if (r <= inner) return {1, 0};
  const double left = outer * outer - r * r;
  const double width3 = std::pow(outer * outer - inner * inner, 3);
  return {left * left * (outer * outer + 2 * r * r - 3 * inner * inner) / width3,
          12 * r * left * (inner * inner - r * r) / width3};
}

inline void add_switched(DirectSum& sum, const PairSettings& settings, const Nearby& other,
                         const LennardJones& pair) {
  const double r = other.distance;
  const double attraction = std::pow(pair.sigma / r, 6);
  const double scale = 4 * std::abs(pair.epsilon) * attraction * (2 * attraction + 1);
  const double force = 24 * pair.epsilon * attraction * (2 * attraction - 1) / r;
  const auto [value, slope] = switch_at(r, settings.inner_cutoff, settings.default_cutoff);
  sum.add(other, settings.default_cutoff, {pair.energy_at(r) * value, scale},
          {force * value - pair.energy_at(r) * slope, scale * (6 / r - slope)});
}

}  // namespace runnel::md::internal
