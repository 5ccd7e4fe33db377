// pair_style lj/charmm/coul/charmm INNER OUTER [COULOMB_INNER COULOMB_OUTER]
// As in LAMMPS, the switch scales the Coulomb force, which is then not its energy's derivative.
#pragma once

#include "runnel/md/forces/pair/charmm.hpp"

namespace runnel::md::internal {

template <class Real>
struct Style<PairStyle::lj_charmm_coul_charmm, Real> : CharmmStyle {
  static constexpr std::string_view name = "lj/charmm/coul/charmm";
  using Coefficients = CharmmCoefficients<Real>;

  Switch<Real> fading;
  Real coulomb_constant;
  Switch<Real> coulomb_fading;

  explicit Style(const System& system)
      : fading(system.pair.inner_cutoff, system.pair.default_cutoff),
        coulomb_constant(system.coulomb_constant()),
        coulomb_fading(system.pair.inner_coulomb_cutoff, system.pair.default_coulomb_cutoff) {}

  RUNNEL_FUNCTION PairTerm<Real> operator()(const Coefficients& pair, Distance<Real> distance,
                                            Site<Real> own, Site<Real> other) const {
    PairTerm<Real> term = fading.lennard_jones(pair, distance);
    term.coulomb = coulomb_constant * own.scalar * other.scalar * distance.inverse *
                   Switch<Real>::value(coulomb_fading.progress(distance));
    term.force_over_distance += term.coulomb * (distance.inverse * distance.inverse);
    return term;
  }

  static DirectSum direct_sum(const System& system, Index atom) {
    const double inner = system.pair.inner_coulomb_cutoff;
    const double outer = system.pair.default_coulomb_cutoff;
    return sum_over_pairs(system, atom, [&](DirectSum& sum, Nearby other, const auto& pair) {
      const double r = other.distance;
      const double bare = bare_coulomb(system, atom, other);
      const double energy = bare * switch_at(r, inner, outer).first;
      add_switched(sum, system.pair, other, pair);
      sum.add_coulomb(other, outer, {energy, std::abs(bare)}, {energy / r, std::abs(bare) / r});
    });
  }
};

}  // namespace runnel::md::internal
