// The forces of bonds, and of the pairs at the ends of CHARMM's dihedrals.
#pragma once

#include "runnel/md/forces/bonded/term_loop.hpp"

namespace runnel::md::internal {

template <class Real = double>
struct Spring {
  Real stiffness;  ///< The energy is this times the square of the stretch.
  Real rest;

  static Spring of(double stiffness, double rest) { return {Real(stiffness), Real(rest)}; }

  KOKKOS_INLINE_FUNCTION TermForces<2, Real> between(Triple<Real> apart, Math math) const {
    const Real per_length = apart.squared() > 0 ? backend::inverse_sqrt(apart.squared(), math) : 0;
    const Real stretch = apart.squared() * per_length - rest;
    return repulsion(apart, -2 * stiffness * stretch * per_length, stiffness * stretch * stretch);
  }
};

struct HarmonicBond {
  using Real = double;
  static constexpr int atoms = 2;
  static constexpr Tally energy = bond;

  VectorView<const Spring<>> springs;

  KOKKOS_INLINE_FUNCTION TermForces<2> operator()(int type, const Vec3 (&at)[2],
                                                  const int* /*rows*/, const Locator& /*atoms*/,
                                                  Math math) const {
    return springs(type).between(at[1], math);
  }
};

/// Kremer and Grest's finitely extensible spring, around a repulsive Lennard-Jones core.
struct FeneBond {
  using Real = double;
  static constexpr int atoms = 2;
  static constexpr Tally energy = bond;

  struct Coefficients {
    double stiffness;
    double limit2;
    double epsilon;
    double sigma2;
  };

  VectorView<const Coefficients> coefficients;

  KOKKOS_INLINE_FUNCTION TermForces<2> operator()(int type, const Vec3 (&at)[2],
                                                  const int* /*rows*/, const Locator& /*atoms*/,
                                                  Math /*math*/) const {
    const Coefficients& c = coefficients(type);
    const double length2 = at[1].squared();
    // As in LAMMPS, the spring stops stiffening near its limit, and breaks at twice that length.
    constexpr double least_slack = 0.1;
    const double slack = larger(1 - length2 / c.limit2, least_slack);
    const double ratio2 = c.sigma2 / length2;
    const double ratio6 = larger(ratio2 * ratio2 * ratio2, 0.5);  // The core ends at its minimum.
    TermForces<2> forces = repulsion(
        at[1], 48 * c.epsilon * ratio6 * (ratio6 - 0.5) / length2 - c.stiffness / slack,
        4 * c.epsilon * (ratio6 - 0.5) * (ratio6 - 0.5) - c.stiffness * c.limit2 * log(slack) / 2);
    forces.is_broken = length2 >= 4 * c.limit2;
    return forces;
  }
};

/// Lennard-Jones and Coulomb terms with no cutoff. Its type is its dihedral's.
struct EndPair {
  using Real = double;
  static constexpr int atoms = 2;
  static constexpr Tally energy = van_der_waals;

  struct Coefficients {
    double repulsion;
    double attraction;
    double shift;
  };

  VectorView<const double> weights;
  VectorView<const Coefficients> coefficients;  ///< For each pair of atom types.
  int atom_types;
  double coulomb_constant;

  KOKKOS_INLINE_FUNCTION TermForces<2> operator()(int type, const Vec3 (&at)[2], const int* rows,
                                                  const Locator& all, Math math) const {
    const Coefficients& c =
        coefficients(all.tags(rows[0]).type * atom_types + all.tags(rows[1]).type);
    const double weight = weights(type);
    const double inverse = backend::inverse_sqrt(at[1].squared(), math);
    const double inverse2 = inverse * inverse;
    const double inverse6 = inverse2 * inverse2 * inverse2;
    const double repelled = weight * c.repulsion * inverse6 * inverse6;
    const double attracted = weight * c.attraction * inverse6;
    const double charged =
        weight * coulomb_constant * all.charges(rows[0]) * all.charges(rows[1]) * inverse;
    TermForces<2> forces = repulsion(at[1], (12 * repelled - 6 * attracted + charged) * inverse2,
                                     repelled - attracted - weight * c.shift);
    forces.coulomb = charged;
    return forces;
  }
};

}  // namespace runnel::md::internal
