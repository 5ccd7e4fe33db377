// Sums over the atoms, in an order that is the same in every run.
#pragma once

#include "runnel/md/integrate/verlet.hpp"

namespace runnel::md::internal {

/// A symmetric tensor's components, in LAMMPS's order: xx, yy, zz, xy, xz, yz.
inline constexpr int components = 6;

KOKKOS_INLINE_FUNCTION double component_of_square(Vec3 v, int component) {
  return component < 3    ? v[component] * v[component]
         : component == 3 ? v.x * v.y
         : component == 4 ? v.x * v.z
                          : v.y * v.z;
}

/// The columns of each atom's share of the energies and the virial, which only steps that print
/// need.
enum Tally { van_der_waals, coulomb, virial, tally_columns = virial + components };

/// Sums are left in this many parts.
inline constexpr Index partial_sums = 128;

// Task bodies. Each fills the columns that `parts` has.

void sum_tallies(DeviceContext& device, MatrixView<const double> tallies, MatrixView<double> parts);

/// Of m v v, by component.
void sum_motion(DeviceContext& device, MatrixView<const double> velocities,
                VectorView<const Tag> tags, VectorView<const TypeConstants> constants,
                MatrixView<double> parts);

}  // namespace runnel::md::internal
