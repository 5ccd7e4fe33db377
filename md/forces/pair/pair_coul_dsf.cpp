// pair_style lj/cut/coul/dsf: the damped shifted force of Fennell and Gezelter.
#include "runnel/md/forces/pair/lennard_jones.hpp"

namespace runnel::md::internal {
namespace {

/// erfc(x) / exp(-x^2), by formula 7.1.26 of Abramowitz and Stegun, which LAMMPS's numbers have.
KOKKOS_INLINE_FUNCTION double scaled_erfc(double x) {
  const double t = backend::inverse(1 + 0.3275911 * x);
  return t * (0.254829592 +
              t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
}

template <class Types>
struct CoulDsf {
  static constexpr bool uses_types = Types::uses_types;
  static constexpr bool uses_scalars = true;
  static constexpr bool uses_root = true;
  Types coefficients;
  double coulomb_constant;
  double damping;
  double cutoff2;
  DsfShifts shifts;

  KOKKOS_INLINE_FUNCTION PairTerm operator()(Distance distance, Site own, Site other) const {
    const double inverse = distance.inverse;
    PairTerm term = coefficients(own, other).at(distance.squared, inverse * inverse);
    const bool outside = distance.squared >= cutoff2;
    const double charges = outside ? 0 : coulomb_constant * own.scalar * other.scalar;
    const double gaussian = exp(outside ? 0 : -damping * damping * distance.squared);
    const double screened = scaled_erfc(damping * distance.length()) * gaussian * inverse;
    term.force_over_distance +=
        charges * inverse * ((screened + M_2_SQRTPI * damping * gaussian) * inverse + shifts.force);
    term.coulomb = charges * (screened - shifts.energy - distance.length() * shifts.force);
    return term;
  }

  KOKKOS_INLINE_FUNCTION PairTerm own_term(int /*atom*/, Site own) const {
    return {0, 0, coulomb_constant * own.scalar * own.scalar * shifts.self_energy};
  }
};

}  // namespace

Forces coul_dsf_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  const double damping = system.pair.damping;
  const double cutoff = system.pair.default_coulomb_cutoff;
  return lennard_jones_forces<CoulDsf>(runtime, lane, system, system.units.coulomb, damping,
                                       cutoff * cutoff, DsfShifts(damping, cutoff));
}

}  // namespace runnel::md::internal
