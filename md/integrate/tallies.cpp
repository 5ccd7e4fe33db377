#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {
namespace {

template <class Term>
void sum_in_parts(DeviceContext& device, Index atoms, MatrixView<double> parts, const Term& term) {
  Kokkos::parallel_for(
      "sum over atoms", device.teams(partial_sums * columns_of(parts), 256),
      KOKKOS_LAMBDA(const Team& team) {
        const Index part = team.league_rank() % partial_sums;
        const auto column = static_cast<int>(team.league_rank() / partial_sums);
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, atoms * part / partial_sums,
                                    atoms * (part + 1) / partial_sums),
            [&](Index atom, double& sum) { sum += term(atom, column); }, total);
        if (team.team_rank() == 0) parts(part, column) = total;
      });
}

struct Motion {
  MatrixView<const double> velocities;
  VectorView<const Tag> tags;
  VectorView<const TypeConstants> constants;

  KOKKOS_INLINE_FUNCTION double operator()(Index atom, int component) const {
    return constants(tags(atom).type).mass * component_of_square(load(velocities, atom), component);
  }
};

}  // namespace

void sum_tallies(DeviceContext& device, MatrixView<const double> tallies,
                 MatrixView<double> parts) {
  sum_in_parts(device, rows_of(tallies), parts, tallies);
}

void sum_motion(DeviceContext& device, MatrixView<const double> velocities,
                VectorView<const Tag> tags, VectorView<const TypeConstants> constants,
                MatrixView<double> parts) {
  sum_in_parts(device, rows_of(velocities), parts, Motion{velocities, tags, constants});
}

}  // namespace runnel::md::internal
