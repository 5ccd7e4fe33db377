// The Lennard-Jones term that several pair styles have.
#pragma once

#include <cmath>

#include "runnel/md/forces/force_step.hpp"

namespace runnel::md::internal {

struct alignas(16) LjCoefficients {
  double force12;
  double force6;
  double cutoff2;
  double coulomb_cutoff2;
  double energy_shift;

  static LjCoefficients of(const LennardJones& pair, bool shift) {
    return {48 * pair.epsilon * std::pow(pair.sigma, 12),
            24 * pair.epsilon * std::pow(pair.sigma, 6), pair.cutoff * pair.cutoff,
            pair.coulomb_cutoff * pair.coulomb_cutoff, shift ? pair.energy_at(pair.cutoff) : 0};
  }

  KOKKOS_INLINE_FUNCTION PairTerm at(double distance2, double inverse2) const {
    const double inverse6 = inverse2 * inverse2 * inverse2;
    const double force = inverse6 * (force12 * inverse6 - force6) * inverse2;
    const double energy = inverse6 * (force12 * inverse6 - 2 * force6) * (1.0 / 12) - energy_shift;
    const bool outside = distance2 >= cutoff2;
    return {outside ? 0 : force, outside ? 0 : energy};
  }
};

/// With one type, the coefficients are kernel arguments and no type is ever loaded.
struct OneType {
  static constexpr bool uses_types = false;
  LjCoefficients only;

  KOKKOS_INLINE_FUNCTION const LjCoefficients& operator()(Site /*own*/, Site /*other*/) const {
    return only;
  }
};

struct ManyTypes {
  static constexpr bool uses_types = true;
  MatrixView<const LjCoefficients> table;

  KOKKOS_INLINE_FUNCTION const LjCoefficients& operator()(Site own, Site other) const {
    return table(other.type, own.type);
  }
};

/// The forces of `Style<OneType>` or `Style<ManyTypes>`, whose members are that and then
/// `constants`.
template <template <class> class Style, class... Constants>
Forces lennard_jones_forces(Runtime& runtime, DeviceLane& lane, const System& system,
                            Constants... constants) {
  std::vector<LjCoefficients> values;
  for (int i = 0; i < system.types(); ++i) {
    for (int j = 0; j < system.types(); ++j) {
      values.push_back(LjCoefficients::of(system.pair.between(i, j), system.pair.shift));
    }
  }
  if (system.types() == 1) {
    return [pair = Style<OneType>{{values.front()}, constants...}](ForceStep& step) {
      step.submit_forces<Style<OneType>>(pair, step.particles.charges);
    };
  }
  const auto table =
      runtime.matrix<LjCoefficients>("pair coefficients", system.types(), system.types());
  lane.upload(values, table);
  return
      [pair = bundle<Style<ManyTypes>>(bundle<ManyTypes>(in(table)), constants...)](
          ForceStep& step) { step.submit_forces<Style<ManyTypes>>(pair, step.particles.charges); };
}

}  // namespace runnel::md::internal
