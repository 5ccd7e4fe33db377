// The Lennard-Jones term that several pair styles have, for their kernels and their direct sums.
#pragma once

#include <cmath>

#include "runnel/md/forces/pair/style.hpp"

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

  RUNNEL_FUNCTION PairTerm at(double distance2, double inverse2) const {
    const double inverse6 = inverse2 * inverse2 * inverse2;
    const double force = inverse6 * (force12 * inverse6 - force6) * inverse2;
    const double energy = inverse6 * (force12 * inverse6 - 2 * force6) * (1.0 / 12) - energy_shift;
    const bool outside = distance2 >= cutoff2;
    return {outside ? 0 : force, outside ? 0 : energy};
  }
};

inline void add_lennard_jones(DirectSum& sum, const Nearby& other, const LennardJones& pair,
                              bool shift) {
  const double r = other.distance;
  const double attraction = std::pow(pair.sigma / r, 6);
  const double scale = 4 * std::abs(pair.epsilon) * attraction * (2 * attraction + 1);
  sum.add(other, pair.cutoff,
          {pair.energy_at(r) - (shift ? pair.energy_at(pair.cutoff) : 0), scale},
          {24 * pair.epsilon * attraction * (2 * attraction - 1) / r, 6 * scale / r});
}

}  // namespace runnel::md::internal
