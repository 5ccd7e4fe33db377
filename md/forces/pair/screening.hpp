// Coulomb's law screened by erfc, as Ewald sums and the damped shifted force have it.
#pragma once

#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

/// exp(-x^2). It is tiny but not zero for a large x.
RUNNEL_FUNCTION double gaussian_of(double x_squared) {
  constexpr double largest = 200;
  return backend::exp_in_range(x_squared < largest ? -x_squared : -largest);
}

/// erfc(x) / exp(-x^2). LAMMPS uses formula 7.1.26 of Abramowitz and Stegun, so we must too.
RUNNEL_FUNCTION double scaled_erfc(double x) {
  const double t = backend::inverse(1 + 0.3275911 * x);
  return t * (0.254829592 +
              t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
}

/// The part of Coulomb's law that the mesh leaves to the pairs.
struct EwaldPairs {
  double coulomb_constant;
  double splitting;
  double cutoff2;

  explicit EwaldPairs(const System& system)
      : coulomb_constant(system.coulomb_constant()),
        splitting(system.mesh.value().chosen.splitting),
        cutoff2(system.pair.default_coulomb_cutoff * system.pair.default_coulomb_cutoff) {}

  RUNNEL_FUNCTION void add_to(PairTerm& term, Distance distance, Site own, Site other) const {
    const double x = splitting * distance.length();
    const double charges = coulomb_constant * own.scalar * other.scalar;
    const double damped = (distance.squared >= cutoff2 ? 0 : charges) * gaussian_of(x * x);
    term.coulomb = damped * scaled_erfc(x) * distance.inverse;
    term.force_over_distance +=
        (term.coulomb + damped * (M_2_SQRTPI * splitting)) * (distance.inverse * distance.inverse);
  }

  static void add_to(DirectSum& sum, const System& system, Index atom, const Nearby& other) {
    const double x = system.mesh.value().chosen.splitting * other.distance;
    const double bare = bare_coulomb(system, atom, other);
    sum.add_screened(other, system.pair.default_coulomb_cutoff, bare, bare * std::erfc(x),
                     bare * (std::erfc(x) + M_2_SQRTPI * x * std::exp(-x * x)) / other.distance);
  }
};

}  // namespace runnel::md::internal
