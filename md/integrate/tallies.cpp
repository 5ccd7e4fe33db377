#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {

void sum_tallies(DeviceContext& device, MatrixView<const double> tallies,
                 MatrixView<double> parts) {
  device.reduce_columns("sum tallies", rows_of(tallies), tallies, parts);
}

void sum_motion(DeviceContext& device, MatrixView<const double> velocities,
                VectorView<const Tag> tags, VectorView<const TypeConstants> constants,
                MatrixView<double> parts) {
  const auto motion = KOKKOS_LAMBDA(Index atom, Index component) {
    return constants(tags(atom).type).mass *
           component_of_square(load(velocities, atom), static_cast<int>(component));
  };
  device.reduce_columns("sum motion", rows_of(velocities), motion, parts);
}

}  // namespace runnel::md::internal
