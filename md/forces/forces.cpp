// Turns the system's pair style into the tasks that compute its forces.
#include "runnel/md/forces/force_step.hpp"
#include "runnel/md/forces/pair/coefficient_table.hpp"
#include "runnel/md/forces/pair/registry.hpp"

namespace runnel::md::internal {
namespace {

/// With one type, the coefficients are kernel arguments and no type is ever loaded.
template <class Potential, bool ManyTypes>
struct Pairwise {
  using Constants = typename Potential::Coefficients;
  using Coefficients = std::conditional_t<ManyTypes, Constants, NoCoefficients>;
  static constexpr bool uses_types = ManyTypes;
  static constexpr bool uses_scalars = Potential::uses_charges;
  static constexpr bool uses_root = Potential::uses_root;

  std::conditional_t<ManyTypes, MatrixView<const Constants>, Constants> constants;
  Potential potential;

  KOKKOS_INLINE_FUNCTION Coefficients between(Site own, Site other) const {
    if constexpr (ManyTypes) {
      return constants(other.type, own.type);
    } else {
      return {};
    }
  }
  KOKKOS_INLINE_FUNCTION PairTerm operator()(const Coefficients& pair, Distance distance, Site own,
                                             Site other) const {
    if constexpr (ManyTypes) {
      return potential(pair, distance, own, other);
    } else {
      return potential(constants, distance, own, other);
    }
  }
  KOKKOS_INLINE_FUNCTION PairTerm own_term(int /*atom*/, Site own) const {
    return potential.own_term(own);
  }
};

template <class Pair, class Coefficients, class Potential>
Forces forces_with(const Coefficients& coefficients, const Potential& potential) {
  return [pair = bundle<Pair>(coefficients, potential)](ForceStep& step) {
    step.submit_forces<Pair>(pair, step.particles.charges);
  };
}

template <class Potential>
Forces pairwise_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  // The styles for molecules seldom have one type, and are spared the time to compile that case.
  if constexpr (!Potential::needs_mesh && !Potential::is_switched) {
    if (system.types() == 1) {
      return forces_with<Pairwise<Potential, false>>(
          Potential::Coefficients::of(system.pair.between(0, 0), system.pair.shift),
          Potential(system));
    }
  }
  return forces_with<Pairwise<Potential, true>>(
      in(upload_coefficients<Potential>(runtime, lane, system.pair)), Potential(system));
}

}  // namespace

Forces make_forces(Runtime& runtime, DeviceLane& lane, const System& system) {
  if (system.pair.is_embedded_atom()) return embedded_atom_forces(runtime, lane, system);
  Forces forces;
  for_each_style([&](auto id) {
    using Each = Style<decltype(id)::value>;
    if constexpr (!std::is_base_of_v<EmbeddedAtomStyle, Each>) {
      if (id == system.pair.style) forces = pairwise_forces<Each>(runtime, lane, system);
    }
  });
  return forces;
}

}  // namespace runnel::md::internal
