// pair_style lj/cut. A pair style is a functor from a squared distance and two types to a PairTerm.
#pragma once

#include <cmath>

#include "md/particles.hpp"

namespace runnel::md {

struct PairTerm {
  double force_over_distance;
  double energy;
};

struct LjCoefficients {
  double cutoff2;
  double force12;
  double force6;
  double energy12;
  double energy6;
  double energy_shift;

  static LjCoefficients of(const LennardJones& pair, bool shift) {
    const double six = pair.epsilon * std::pow(pair.sigma, 6);
    const double twelve = pair.epsilon * std::pow(pair.sigma, 12);
    return {pair.cutoff * pair.cutoff,
            48 * twelve,
            24 * six,
            4 * twelve,
            4 * six,
            shift ? pair.energy_at(pair.cutoff) : 0};
  }

  /// Without a branch: some thread of a group is nearly always within the cutoff.
  KOKKOS_INLINE_FUNCTION PairTerm at(double distance2) const {
    const double inverse2 = 1 / distance2;
    const double inverse6 = inverse2 * inverse2 * inverse2;
    const double force = inverse6 * (force12 * inverse6 - force6) * inverse2;
    const double energy = inverse6 * (energy12 * inverse6 - energy6) - energy_shift;
    const bool outside = distance2 >= cutoff2;
    return {outside ? 0 : force, outside ? 0 : energy};
  }
};

/// With one type, the coefficients are kernel arguments and no type is ever loaded.
struct LjCutOneType {
  static constexpr bool uses_types = false;
  LjCoefficients coefficients;

  KOKKOS_INLINE_FUNCTION PairTerm operator()(double distance2, int /*type*/, int /*other*/) const {
    return coefficients.at(distance2);
  }
};

struct LjCut {
  static constexpr bool uses_types = true;
  MatrixView<const LjCoefficients> coefficients;

  KOKKOS_INLINE_FUNCTION PairTerm operator()(double distance2, int type, int other) const {
    return coefficients(other, type).at(distance2);
  }
};

}  // namespace runnel::md
