// pair_style lj/cut/coul/dsf DAMPING CUTOFF [COULOMB_CUTOFF]
// The Coulomb term is the damped shifted force of Fennell and Gezelter.
#pragma once

#include "runnel/md/forces/pair/lennard_jones.hpp"
#include "runnel/md/forces/pair/screening.hpp"

namespace runnel::md::internal {

template <class Real>
struct Style<PairStyle::lj_cut_coul_dsf, Real> : StyleDefaults {
  static constexpr std::string_view name = "lj/cut/coul/dsf";
  static constexpr bool uses_charges = true;
  static constexpr bool is_screened = true;
  using Coefficients = LjCoefficients<Real>;

  static void read_arguments(PairSettings& pair, const NextNumber& next) {
    pair.damping = next("the damping");
  }

  Real coulomb_constant;
  Real damping;
  Real cutoff2;
  DsfShifts shifts;

  explicit Style(const System& system)
      : coulomb_constant(system.coulomb_constant()),
        damping(system.pair.damping),
        cutoff2(system.pair.default_coulomb_cutoff * system.pair.default_coulomb_cutoff),
        shifts(system.pair.damping, system.pair.default_coulomb_cutoff) {}

  RUNNEL_FUNCTION PairTerm<Real> operator()(const Coefficients& pair, Distance<Real> distance,
                                            Site<Real> own, Site<Real> other) const {
    const Real inverse = distance.inverse;
    PairTerm<Real> term = pair.at(distance.squared, inverse * inverse);
    const bool outside = distance.squared >= cutoff2;
    const Real charges = outside ? 0 : coulomb_constant * own.scalar * other.scalar;
    const Real gaussian = backend::decay(damping * damping * distance.squared, distance.math);
    const Real screened = scaled_erfc(damping, distance) * gaussian * inverse;
    term.force_over_distance +=
        charges * inverse *
        ((screened + Real(M_2_SQRTPI) * damping * gaussian) * inverse + Real(shifts.force));
    term.coulomb =
        charges * (screened - Real(shifts.energy) - distance.length() * Real(shifts.force));
    return term;
  }

  RUNNEL_FUNCTION PairTerm<Real> own_term(Site<Real> own) const {
    return {0, 0, coulomb_constant * own.scalar * own.scalar * Real(shifts.self_energy)};
  }

  static DirectSum direct_sum(const System& system, Index atom) {
    const std::vector<double>& charges = system.atoms.charges;
    const auto add_pair = [&](DirectSum& sum, Nearby other, const LennardJones& pair) {
      const double r = other.distance;
      const double x = system.pair.damping * r;
      const double bare = bare_coulomb(system, atom, other);
      const DsfShifts shift(system.pair.damping, pair.coulomb_cutoff);
      const double energy = std::erfc(x) - r * shift.energy - r * r * shift.force;
      const double force = (std::erfc(x) + M_2_SQRTPI * x * std::exp(-x * x)) / r + r * shift.force;
      add_lennard_jones(sum, other, pair, system.pair.shift);
      sum.add_screened(other, pair.coulomb_cutoff, bare, bare * energy, bare * force);
    };
    DirectSum sum = sum_over_pairs(system, atom, add_pair);
    const double self = Style(system).own_term({0, charges[atom]}).coulomb;
    sum.energy = {sum.energy.value + self, sum.energy.scale + rounding_tolerance * std::abs(self)};
    return sum;
  }
};

}  // namespace runnel::md::internal
