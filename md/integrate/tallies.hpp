// Sums over the atoms, in an order that is the same in every run.
#pragma once

#include "runnel/md/integrate/verlet.hpp"

namespace runnel::md::internal {

/// A symmetric tensor's components, in LAMMPS's order: xx, yy, zz, xy, xz, yz.
inline constexpr int components = 6;

template <class Real>
KOKKOS_INLINE_FUNCTION Real component_of_product(Triple<Real> a, Triple<Real> b, int component) {
  return component < 3    ? a[component] * b[component]
         : component == 3 ? a.x * b.y
         : component == 4 ? a.x * b.z
                          : a.y * b.z;
}

template <class Real>
KOKKOS_INLINE_FUNCTION Real component_of_square(Triple<Real> v, int component) {
  return component_of_product(v, v, component);
}

/// The columns of an atom's tallies, which are its share of the energies and of the virial. Pairs
/// have the first few, and bonded terms some more.
enum Tally {
  van_der_waals,
  coulomb,
  virial,
  pair_tallies = virial + components,
  bond = pair_tallies,
  angle,
  dihedral,
  improper,
  bonded_tallies,
  long_range = bonded_tallies,
  all_tallies
};

/// Tallies cost registers and memory traffic, so only a step with output keeps them all. At other
/// steps a barostat needs the virial's diagonal, and the other columns may then hold anything.
enum class Energies { skipped, virial_diagonal, tallied };

KOKKOS_INLINE_FUNCTION constexpr int first_tally(Energies energies) {
  return energies == Energies::virial_diagonal ? virial : 0;
}
/// How many of the pairs' columns a step keeps, from `first_tally` on.
KOKKOS_INLINE_FUNCTION constexpr int kept_pair_tallies(Energies energies) {
  return energies == Energies::tallied ? pair_tallies : energies == Energies::skipped ? 0 : 3;
}

/// A sum is left in this many parts, for whoever reads it to add up. That saves a launch.
inline constexpr Index partial_sums = 128;

/// The tallies of all forces as one table: the atoms' rows, and then the mesh's partial sums.
struct TallyTable {
  MatrixView<const double> pairs;
  MatrixView<const double> bonded;  ///< It has no rows if there are no terms.
  MatrixView<const double> mesh;

  Index rows() const { return rows_of(pairs) + rows_of(mesh); }

  KOKKOS_INLINE_FUNCTION double operator()(Index row, Index column) const {
    if (row < rows_of(pairs)) {
      return (column < pair_tallies ? pairs(row, column) : 0) +
             (column < bonded_tallies && rows_of(bonded) > 0 ? bonded(row, column) : 0);
    }
    if (column == long_range) return mesh(row - rows_of(pairs), +components);
    return column >= virial && column < pair_tallies ? mesh(row - rows_of(pairs), column - virial)
                                                     : 0;
  }
};

/// A TallyTable as a task's argument.
using TalliesArgument =
    Bundle<TallyTable, Access<const double, 2, Memory::device>,
           Access<const double, 2, Memory::device>, Access<const double, 2, Memory::device>>;

/// Collective. The sum or the greatest of each column of `parts`, over all ranks.
inline std::vector<double> combine_parts(const ProcessGrid& ranks, const std::vector<double>& parts,
                                         Index columns, Reduction reduction) {
  const bool adds = reduction == Reduction::sum;
  std::vector<double> results(columns, adds ? 0 : -HUGE_VAL);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    double& result = results[i * columns / parts.size()];
    result = adds ? result + parts[i] : larger(result, parts[i]);
  }
  return ranks.reduce(results, reduction);
}

/// Collective. Waits for the partial sums, and adds up each column over all ranks.
inline std::vector<double> totals_of(const ProcessGrid& ranks, DeviceLane& lane,
                                     const Matrix<double>& parts) {
  return combine_parts(ranks, lane.download(parts), parts.columns(), Reduction::sum);
}

/// The same for the largest value of each column.
inline std::vector<double> maxima_of(const ProcessGrid& ranks, DeviceLane& lane,
                                     const Matrix<double>& parts) {
  return combine_parts(ranks, lane.download(parts), parts.columns(), Reduction::max);
}

}  // namespace runnel::md::internal
