// CHARMM's correction maps (CMAP). As in NAMD, their energy counts as the dihedrals'.
#pragma once

#include "runnel/md/forces/b_spline.hpp"
#include "runnel/md/forces/bonded/angles.hpp"

namespace runnel::md::internal {

/// A map is kept as the coefficients of cubic B-splines, of which 4 x 4 reach any point.
struct CrossTerm {
  using Real = double;
  static constexpr int atoms = 5;
  static constexpr Tally energy = dihedral;
  static constexpr int order = 4;

  struct Map {
    int first;  ///< Among the coefficients.
    int side;
  };

  VectorView<const Map> maps;
  VectorView<const double> coefficients;

  struct Stencil {
    int points[order];
    double weights[order];
    double slopes[order];

    KOKKOS_INLINE_FUNCTION Stencil(const Torsion<>& torsion, int side) {
      const double turns = atan2(torsion.sine, torsion.cosine) / (2 * M_PI) + 0.5;
      const double place = turns >= 0 ? turns * side : 0;  // A NaN must stay on the map.
      b_spline(order, place - floor(place), weights);
      b_spline_slopes(order, place - floor(place), slopes);
      for (int k = 0; k < order; ++k) points[k] = (static_cast<int>(place) + k - 1 + side) % side;
    }
  };

  KOKKOS_INLINE_FUNCTION TermForces<5> operator()(int type, const Vec3 (&at)[5],
                                                  const int* /*rows*/, const Locator& /*atoms*/,
                                                  Math math) const {
    const Map map = maps(type);
    const auto phi = Torsion<>::of(at, math);
    const auto psi = Torsion<>::of(at + 1, math);
    const Stencil rows(phi, map.side);
    const Stencil columns(psi, map.side);
    double sum = 0;
    double by_phi = 0;
    double by_psi = 0;
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) {
        const double value =
            coefficients(map.first + rows.points[i] * map.side + columns.points[j]);
        sum += value * rows.weights[i] * columns.weights[j];
        by_phi += value * rows.slopes[i] * columns.weights[j];
        by_psi += value * rows.weights[i] * columns.slopes[j];
      }
    }
    const double per_radian = map.side / (2 * M_PI);
    const TermForces<4> one = phi.forces(by_phi * per_radian, 0);
    const TermForces<4> other = psi.forces(by_psi * per_radian, 0);
    return {{one.on[0], one.on[1] + other.on[0], one.on[2] + other.on[1], one.on[3] + other.on[2],
             other.on[3]},
            sum};
  }

  /// At the points, the splines blur their coefficients by (1, 4, 1) / 6 along each axis. The
  /// inverse of that blur falls off by a constant factor from point to point, both ways round.
  static std::vector<double> coefficients_of(std::vector<double> map) {
    const int side = side_of(map);
    const double factor = std::sqrt(3.0) - 2;
    std::vector<double> inverse(side);
    for (int k = 0; k < side; ++k) {
      inverse[k] = std::sqrt(3.0) * (std::pow(factor, k) + std::pow(factor, side - k)) /
                   (1 - std::pow(factor, side));
    }
    for (int axis = 0; axis < 2; ++axis) {
      std::vector<double> transposed(map.size());
      for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) {
          for (int k = 0; k < side; ++k)
            transposed[j * side + i] += inverse[k] * map[i * side + (j + k) % side];
        }
      }
      map = transposed;
    }
    return map;
  }
};

}  // namespace runnel::md::internal
