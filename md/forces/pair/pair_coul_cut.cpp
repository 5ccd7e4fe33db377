// pair_style lj/cut/coul/cut.
#include "runnel/md/forces/pair/lennard_jones.hpp"

namespace runnel::md::internal {
namespace {

template <class Types>
struct CoulCut {
  static constexpr bool uses_types = Types::uses_types;
  static constexpr bool uses_scalars = true;
  static constexpr bool uses_root = true;
  Types coefficients;
  double coulomb_constant;

  KOKKOS_INLINE_FUNCTION PairTerm operator()(Distance distance, Site own, Site other) const {
    const LjCoefficients& pair = coefficients(own, other);
    const double inverse = distance.inverse;
    PairTerm term = pair.at(distance.squared, inverse * inverse);
    const double energy = coulomb_constant * own.scalar * other.scalar * inverse;
    term.coulomb = distance.squared >= pair.coulomb_cutoff2 ? 0 : energy;
    term.force_over_distance += term.coulomb * (inverse * inverse);
    return term;
  }

  KOKKOS_INLINE_FUNCTION PairTerm own_term(int /*atom*/, Site /*own*/) const { return {}; }
};

}  // namespace

Forces coul_cut_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  return lennard_jones_forces<CoulCut>(runtime, lane, system, system.units.coulomb);
}

}  // namespace runnel::md::internal
