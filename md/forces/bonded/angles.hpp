// The forces of angles, dihedrals and impropers.
#pragma once

#include "runnel/md/forces/bonded/bonds.hpp"

namespace runnel::md::internal {

/// A spring in the angle, and Urey and Bradley's between its ends. A harmonic one has the first.
template <class Number>
struct CharmmAngle {
  using Real = Number;
  static constexpr int atoms = 3;
  static constexpr Tally energy = angle;

  struct Coefficients {
    Spring<Real> bending;
    Spring<Real> ends;
  };

  VectorView<const Coefficients> coefficients;

  KOKKOS_INLINE_FUNCTION TermForces<3, Real> operator()(int type, const Triple<Real> (&at)[3],
                                                        const int* /*rows*/,
                                                        const Locator& /*atoms*/, Math math) const {
    const Coefficients& c = coefficients(type);
    const Triple<Real> one = at[0] - at[1];
    const Triple<Real> other = at[2] - at[1];
    const Triple<Real> normal = one.cross(other);
    const Real area = normal.length();
    const Real bend = atan2(area, one.dot(other)) - c.bending.rest;
    const Real per_lengths = backend::inverse_sqrt(one.squared() * other.squared(), math);
    const Real sine = larger(area * per_lengths, Real(bending_fades_within));
    const Real closing =
        2 * c.bending.stiffness * bend * backend::inverse(sine, math) * per_lengths;
    const Real per_squares = per_lengths * per_lengths;
    const Triple<Real> on_one = normal.cross(one) * (closing * per_squares * other.squared());
    const Triple<Real> on_other = other.cross(normal) * (closing * per_squares * one.squared());
    const TermForces<2, Real> ends = c.ends.between(at[2], math);
    return {{on_one + ends.on[0], (on_one + on_other) * -1, on_other + ends.on[1]},
            c.bending.stiffness * bend * bend + ends.energy};
  }
};

/// The angle between the planes of four atoms, with IUPAC's sign: trans is 180 degrees. Its
/// gradient is that of Blondel and Karplus, which has no singularity where the atoms are flat.
template <class Real = double>
struct Torsion {
  Triple<Real> first;
  Triple<Real> axis;
  Triple<Real> last;
  Math math;
  Triple<Real> first_normal = first.cross(axis);
  Triple<Real> last_normal = axis.cross(last);
  /// Three atoms in line have no plane, and then the term has no force.
  Real per_areas =
      is_in_line(first, first_normal) || is_in_line(last, last_normal)
          ? 0
          : backend::inverse_sqrt(first_normal.squared() * last_normal.squared(), math);
  Real per_length = per_areas == 0 ? 0 : backend::inverse_sqrt(axis.squared(), math);
  Real length = axis.squared() * per_length;  ///< Of the axis.
  Real cosine = first_normal.dot(last_normal) * per_areas;
  Real sine = length * first.dot(last_normal) * per_areas;

  static KOKKOS_INLINE_FUNCTION Torsion of(const Triple<Real>* at, Math math) {
    return {at[1] - at[0], at[2] - at[1], at[3] - at[2], math};
  }

  KOKKOS_INLINE_FUNCTION bool is_in_line(Triple<Real> arm, Triple<Real> normal) const {
    return normal.squared() <= Real(1e-12) * arm.squared() * axis.squared();
  }

  /// `slope` is the energy's derivative by the angle.
  KOKKOS_INLINE_FUNCTION TermForces<4, Real> forces(Real slope, Real energy) const {
    const Real torque = slope * length * per_areas * per_areas;
    const Triple<Real> on_first = first_normal * (torque * last_normal.squared());
    const Triple<Real> on_last = last_normal * (-torque * first_normal.squared());
    const Triple<Real> lever =
        (on_first * first.dot(axis) - on_last * last.dot(axis)) * (per_length * per_length);
    return {{on_first, (on_first + lever) * -1, lever - on_last, on_last}, energy};
  }
};

/// Every style of dihedral is a short Fourier series: the sum of K (1 + cos(n angle - phase)).
template <class Number>
struct FourierDihedral {
  using Real = Number;
  static constexpr int atoms = 4;
  static constexpr Tally energy = dihedral;

  struct Wave {
    Real height;
    Real cosine_of_phase;
    Real sine_of_phase;
    int multiplicity;
  };
  struct Coefficients {
    int count;
    Wave waves[4];  ///< Their multiplicities ascend.
  };

  VectorView<const Coefficients> coefficients;

  KOKKOS_INLINE_FUNCTION TermForces<4, Real> operator()(int type, const Triple<Real> (&at)[4],
                                                        const int* /*rows*/,
                                                        const Locator& /*atoms*/, Math math) const {
    const Coefficients& c = coefficients(type);
    const auto torsion = Torsion<Real>::of(at, math);
    Real sum = 0;
    Real slope = 0;
    Real cosine = 1;
    Real sine = 0;
    for (int i = 0, n = 0; i < c.count; ++i) {
      const Wave& wave = c.waves[i];
      for (; n < wave.multiplicity; ++n) {
        const Real turned = cosine * torsion.cosine - sine * torsion.sine;
        sine = sine * torsion.cosine + cosine * torsion.sine;
        cosine = turned;
      }
      sum += wave.height * (1 + cosine * wave.cosine_of_phase + sine * wave.sine_of_phase);
      slope += wave.height * n * (cosine * wave.sine_of_phase - sine * wave.cosine_of_phase);
    }
    return torsion.forces(slope, sum);
  }
};

/// A spring in the size of the angle, whatever its sign.
struct HarmonicImproper {
  using Real = double;
  static constexpr int atoms = 4;
  static constexpr Tally energy = improper;

  VectorView<const Spring<>> springs;

  KOKKOS_INLINE_FUNCTION TermForces<4> operator()(int type, const Vec3 (&at)[4],
                                                  const int* /*rows*/, const Locator& /*atoms*/,
                                                  Math math) const {
    const Spring<>& spring = springs(type);
    const auto torsion = Torsion<>::of(at, math);
    const double bend = atan2(fabs(torsion.sine), torsion.cosine) - spring.rest;
    const double direction = torsion.sine / larger(fabs(torsion.sine), +bending_fades_within);
    return torsion.forces(2 * spring.stiffness * bend * direction, spring.stiffness * bend * bend);
  }
};

struct CharmmImproper {
  using Real = double;
  static constexpr int atoms = 4;
  static constexpr Tally energy = improper;

  struct Coefficients {
    double height;
    double multiplicity;
    double phase;
  };

  VectorView<const Coefficients> coefficients;

  KOKKOS_INLINE_FUNCTION TermForces<4> operator()(int type, const Vec3 (&at)[4],
                                                  const int* /*rows*/, const Locator& /*atoms*/,
                                                  Math math) const {
    const Coefficients& c = coefficients(type);
    const auto torsion = Torsion<>::of(at, math);
    const double chi = atan2(torsion.sine, torsion.cosine);
    if (c.multiplicity > 0) {
      const double turn = c.multiplicity * chi - c.phase;
      return torsion.forces(-c.height * c.multiplicity * sin(turn), c.height * (1 + cos(turn)));
    }
    const double bend = chi - c.phase - 2 * M_PI * rint((chi - c.phase) / (2 * M_PI));
    return torsion.forces(2 * c.height * bend, c.height * bend * bend);
  }
};

}  // namespace runnel::md::internal
