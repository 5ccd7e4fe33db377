// Turns a pair style into the tasks that compute its forces.
#pragma once

#include "runnel/md/forces/force_step.hpp"
#include "runnel/md/forces/pair/coefficient_table.hpp"
#include "runnel/md/forces/pair/registry.hpp"

namespace runnel::md::internal {

/// With one type, the coefficients are kernel arguments and no type is ever loaded.
template <PairStyle Id, class Number, bool ManyTypes>
struct Pairwise {
  using Real = Number;
  using Potential = Style<Id, Real>;
  using Constants = typename Potential::Coefficients;
  using Coefficients = std::conditional_t<ManyTypes, Constants, NoCoefficients>;
  static constexpr bool uses_types = ManyTypes;
  static constexpr bool uses_scalars = Potential::uses_charges;
  static constexpr bool uses_root = Potential::uses_root;

  std::conditional_t<ManyTypes, MatrixView<const Constants>, Constants> constants;
  Potential potential;

  KOKKOS_INLINE_FUNCTION Coefficients between(Site<Real> own, Site<Real> other) const {
    if constexpr (ManyTypes) {
      // With the view's own 64-bit index, a GPU would spend seven instructions on this address.
      const auto column = static_cast<unsigned>(own.type * constants.stride(1));
      return constants.data()[column + other.type];
    } else {
      return {};
    }
  }
  KOKKOS_INLINE_FUNCTION PairTerm<Real> operator()(const Coefficients& pair,
                                                   Distance<Real> distance, Site<Real> own,
                                                   Site<Real> other) const {
    if constexpr (ManyTypes) {
      return potential(pair, distance, own, other);
    } else {
      return potential(constants, distance, own, other);
    }
  }
  KOKKOS_INLINE_FUNCTION PairTerm<Real> own_term(int /*atom*/, Site<Real> own) const {
    return potential.own_term(own);
  }
};

template <class Pair, class Coefficients>
Forces forces_with(const Coefficients& coefficients, const System& system) {
  return [pair = bundle<Pair>(coefficients, typename Pair::Potential(system))](ForceStep& step) {
    step.submit_forces<Pair>(pair, step.particles.charges);
  };
}

template <PairStyle Id, class Real>
Forces forces_of_style(Runtime& runtime, DeviceLane& lane, const System& system) {
  using Potential = Style<Id, Real>;
  // Molecules and mixed precision seldom meet one type, and are spared the time to compile it.
  if constexpr (!Potential::needs_mesh && !Potential::is_switched && std::is_same_v<Real, double>) {
    if (system.types() == 1) {
      return forces_with<Pairwise<Id, Real, false>>(
          Potential::Coefficients::of(system.pair.between(0, 0), system.pair.shift), system);
    }
  }
  return forces_with<Pairwise<Id, Real, true>>(
      in(upload_coefficients<Potential>(runtime, lane, system.pair)), system);
}

template <class Real>
Forces pairwise_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  Forces forces;
  for_each_style([&](auto id) {
    constexpr PairStyle each = decltype(id)::value;
    if constexpr (!std::is_base_of_v<EmbeddedAtomStyle, Style<each>>) {
      if (each == system.pair.style) forces = forces_of_style<each, Real>(runtime, lane, system);
    }
  });
  return forces;
}

}  // namespace runnel::md::internal
