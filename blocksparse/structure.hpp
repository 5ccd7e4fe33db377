// What kernels see of a block matrix.
#pragma once

#include "blocksparse/matrix.hpp"
#include "runnel/runnel.hpp"

namespace runnel::blocksparse {

/// Everything but the values.
struct Structure {
  VectorView<const int> row_sizes;
  VectorView<const int> column_sizes;
  VectorView<const Index> row_starts;
  VectorView<const int> rows;
  VectorView<const int> columns;
  VectorView<const Index> offsets;

  static constexpr Index absent = -1;

  KOKKOS_INLINE_FUNCTION Range blocks_in_row(Index row) const {
    return {row_starts(row), row_starts(row + 1)};
  }

  /// The block at that place, or `absent`.
  KOKKOS_INLINE_FUNCTION Index find(Index row, int column) const {
    // Columns are distinct, so a nearly full row leaves few places to search.
    const Range all = blocks_in_row(row);
    Index low = larger(all.begin, all.end - (rows_of(column_sizes) - column));
    Index high = smaller(all.end, all.begin + column + 1);
    while (low < high) {
      const Index middle = (low + high) / 2;
      const int found = columns(middle);
      if (found == column) return middle;
      if (found < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return absent;
  }
};

inline auto structure_of(const BlockMatrix& matrix) {
  return bundle<Structure>(in(matrix.row_blocking.sizes), in(matrix.column_blocking.sizes),
                           in(matrix.pattern.row_starts), in(matrix.pattern.rows),
                           in(matrix.pattern.columns), in(matrix.offsets));
}

/// The lane for all but the arithmetic. It is ahead of the stacks, which wait for it.
inline DeviceLane index_lane(Runtime& runtime) {
  return runtime.device_lane("index", Priority::high);
}

/// Kernels that work on a matrix's index give a team to each block row.
inline constexpr int threads_per_row = 256;

template <class T>
KOKKOS_INLINE_FUNCTION T team_sum(const Team& team, T value) {
  team.team_reduce(Kokkos::Sum<T>(value));
  team.team_barrier();  // Kokkos would start the next reduction in memory that this one still
                        // reads.
  return value;
}

/// Calls `visit(item, element)` for each element of `inner(item)`, for each item of `outer`, with
/// a group of the team's threads for each item.
template <class Inner, class Visit>
KOKKOS_INLINE_FUNCTION void for_each_nested(const Team& team, Range outer, const Inner& inner,
                                            const Visit& visit) {
  constexpr int lanes = backend::group_size;
  for (Index item = outer.begin + team.team_rank() / lanes; item < outer.end;
       item += team.team_size() / lanes) {
    const Range elements = inner(item);
    for (Index element = elements.begin + team.team_rank() % lanes; element < elements.end;
         element += lanes) {
      visit(item, element);
    }
  }
}

/// Calls `visit(a_block, b_block)` for each product in one row of A B, in no particular order.
template <class Visit>
KOKKOS_INLINE_FUNCTION void for_each_product(const Team& team, const Structure& a,
                                             const Structure& b, Index row, const Visit& visit) {
  const auto partners = [&](Index a_block) { return b.blocks_in_row(a.columns(a_block)); };
  for_each_nested(team, a.blocks_in_row(row), partners, visit);
}

}  // namespace runnel::blocksparse
