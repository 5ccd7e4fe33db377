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

/// The columns of an atom's tallies, which are its share of the energies and of the virial.
enum Tally { van_der_waals, coulomb, virial, tally_columns = virial + components };

/// Tallies cost registers and memory traffic, so only steps with output keep them.
enum class Energies { skipped, tallied };

/// A sum is left in this many parts, for whoever reads it to add up. That saves a launch.
inline constexpr Index partial_sums = 128;

inline void sum_tallies(DeviceContext& device, MatrixView<const double> tallies,
                        MatrixView<double> parts) {
  device.reduce_columns("sum tallies", rows_of(tallies), tallies, parts);
}

/// Sums the tensor m v v, for as many components as `parts` has columns.
inline void sum_motion(DeviceContext& device, MatrixView<const double> velocities,
                       VectorView<const Tag> tags, VectorView<const TypeConstants> constants,
                       MatrixView<double> parts) {
  const auto motion = KOKKOS_LAMBDA(Index atom, Index component) {
    return constants(tags(atom).type).mass *
           component_of_square(load(velocities, atom), static_cast<int>(component));
  };
  device.reduce_columns("sum motion", rows_of(velocities), motion, parts);
}

}  // namespace runnel::md::internal
