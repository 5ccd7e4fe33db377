// pair_style lj/cut.
#include "runnel/md/forces/pair/lennard_jones.hpp"

namespace runnel::md::internal {
namespace {

template <class Types>
struct LjCut {
  static constexpr bool uses_types = Types::uses_types;
  static constexpr bool uses_scalars = false;
  static constexpr bool uses_root = false;
  Types coefficients;

  KOKKOS_INLINE_FUNCTION PairTerm operator()(Distance distance, Site own, Site other) const {
    // On an H100 a plain division is a tenth faster here than backend::inverse.
    return coefficients(own, other).at(distance.squared, 1 / distance.squared);
  }

  KOKKOS_INLINE_FUNCTION PairTerm own_term(int /*atom*/, Site /*own*/) const { return {}; }
};

}  // namespace

Forces lj_cut_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  return lennard_jones_forces<LjCut>(runtime, lane, system);
}

}  // namespace runnel::md::internal
