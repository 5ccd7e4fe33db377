// What kernels see of a block matrix.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/grid_lanes.hpp"

namespace runnel::blocksparse::internal {

/// A matrix's blocking and pattern, without its values.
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

  KOKKOS_INLINE_FUNCTION int volume_of(Index block) const {
    return static_cast<int>(offsets(block + 1) - offsets(block));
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

/// Allocates a pattern, whose rows and columns the caller must fill.
Pattern make_pattern(Runtime& runtime, Vector<Index> row_starts, Index blocks);

/// A matrix with that pattern and uninitialised values.
BlockMatrix with_pattern(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern);

BlockMatrix without_blocks(Runtime& runtime, const Blocking& rows, const Blocking& columns);

/// Throws UsageError, saying that `which` differ.
void require_equal(const Blocking& one, const Blocking& other, const char* which);

/// The lane for all but the arithmetic. It is ahead of the stacks, which wait for it.
inline DeviceLane index_lane(Runtime& runtime) {
  return runtime.device_lane("blocksparse: index", Priority::high);
}

/// Kernels that work on a matrix's index give a team to each block row.
inline constexpr int threads_per_row = 256;

/// Adds up one value from each of the team's threads.
template <class T>
KOKKOS_INLINE_FUNCTION T team_sum(const Team& team, T value) {
  const T sum = runnel::internal::reduce_in_team<T>(team, {0, team.team_size()},
                                                    [&](Index) { return value; });
  team.team_barrier();  // The next reduction would overwrite what this one still reads.
  return sum;
}

/// Calls `visit(item, element)` for each element of `inner(item)`, for each item of `outer`, with
/// a group of the team's threads for each item.
template <class Inner, class Visit>
KOKKOS_INLINE_FUNCTION void for_each_nested(const Team& team, Range outer, const Inner& inner,
                                            const Visit& visit) {
  constexpr int group_size = backend::group_size;
  for (Index item = outer.begin + team.team_rank() / group_size; item < outer.end;
       item += team.team_size() / group_size) {
    const Range elements = inner(item);
    for (Index element = elements.begin + team.team_rank() % group_size; element < elements.end;
         element += group_size) {
      visit(item, element);
    }
  }
}

/// Chooses a power of two of threads for each block, so that each gets a few of a mean block's
/// values.
inline int log_threads_per_block(Index blocks, Index values) {
  constexpr Index values_per_thread = 8;
  int log = 0;
  while (build::has_gpu && (blocks * values_per_thread << log) < values) ++log;
  return log;
}

/// One thread's share of a block's values: `first`, `first + step`, and so on.
struct Share {
  int first;
  int step;
};

template <class Visit>
struct BlockShares {
  Index first_block;
  int log_threads;
  Visit visit;

  KOKKOS_INLINE_FUNCTION void operator()(Index item) const {
    const int threads = 1 << log_threads;
    visit(first_block + (item >> log_threads),
          Share{static_cast<int>(item & (threads - 1)), threads});
  }
};

/// Calls `visit(block, share)` for these blocks of a matrix that has that many values.
template <class Visit>
void for_each_share(DeviceContext& device, const char* label, const Structure& matrix, Index values,
                    Range blocks, const Visit& visit) {
  const int log_threads = log_threads_per_block(rows_of(matrix.columns), values);
  device.for_each(label, blocks.size() << log_threads,
                  BlockShares<Visit>{blocks.begin, log_threads, visit});
}

template <class Visit>
void for_each_share(DeviceContext& device, const char* label, const Structure& matrix, Index values,
                    const Visit& visit) {
  for_each_share(device, label, matrix, values, {0, rows_of(matrix.columns)}, visit);
}

}  // namespace runnel::blocksparse::internal
