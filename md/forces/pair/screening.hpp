// Coulomb's law screened by erfc, as Ewald sums and the damped shifted force have it.
#pragma once

#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

/// erfc(x) / exp(-x^2) at x = `damping` times the distance. LAMMPS uses formula 7.1.26 of
/// Abramowitz and Stegun, so we must too.
template <class Real>
RUNNEL_FUNCTION Real scaled_erfc(Real damping, Distance<Real> distance) {
  const Real t = backend::inverse(1 + Real(0.3275911) * damping * distance.length(), distance.math);
  const Real highest = Real(1.421413741) + t * (Real(-1.453152027) + t * Real(1.061405429));
  return t * (Real(0.254829592) + t * (Real(-0.284496736) + t * highest));
}

/// The part of Coulomb's law that the mesh leaves to the pairs.
template <class Real>
struct EwaldPairs {
  Real coulomb_constant;
  Real splitting;
  Real cutoff2;

  explicit EwaldPairs(const System& system)
      : coulomb_constant(system.coulomb_constant()),
        splitting(system.mesh.value().chosen.splitting),
        cutoff2(system.pair.default_coulomb_cutoff * system.pair.default_coulomb_cutoff) {}

  RUNNEL_FUNCTION void add_to(PairTerm<Real>& term, Distance<Real> distance, Site<Real> own,
                              Site<Real> other) const {
    const Real charges = coulomb_constant * own.scalar * other.scalar;
    const Real damped = (distance.squared >= cutoff2 ? 0 : charges) *
                        backend::decay(splitting * splitting * distance.squared, distance.math);
    const Real scaled = scaled_erfc(splitting, distance);
    term.coulomb = damped * scaled * distance.inverse;
    term.force_over_distance += damped * (distance.inverse * distance.inverse) *
                                (scaled * distance.inverse + Real(M_2_SQRTPI) * splitting);
  }
};

inline void add_ewald_pair(DirectSum& sum, const System& system, Index atom, const Nearby& other) {
  const double x = system.mesh.value().chosen.splitting * other.distance;
  const double bare = bare_coulomb(system, atom, other);
  sum.add_screened(other, system.pair.default_coulomb_cutoff, bare, bare * std::erfc(x),
                   bare * (std::erfc(x) + M_2_SQRTPI * x * std::exp(-x * x)) / other.distance);
}

}  // namespace runnel::md::internal
