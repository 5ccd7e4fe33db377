// What kernels see of a block matrix.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/blocksparse/matrix/teams.hpp"
#include "runnel/blocksparse/phases.hpp"
#include "runnel/core/comm/grid_lanes.hpp"

namespace runnel::blocksparse::internal {

/// The blocks of one row, for several searches.
struct BlockRow {
  static constexpr Index absent = -1;

  Index first;
  const int* columns;
  int blocks;
  int width;  ///< The matrix's, in blocks.

  KOKKOS_INLINE_FUNCTION Index find(int column) const {
    // Columns are distinct, so a nearly full row leaves few places to search.
    int low = larger(0, blocks - (width - column));
    int places = smaller(blocks, column + 1) - low;
    if (places <= 0) return absent;
    while (places > 1) {
      const int half = places / 2;
      low += columns[low + half] <= column ? half : 0;
      places -= half;
    }
    return columns[low] == column ? first + low : absent;
  }
};

/// A matrix's blocking and pattern, without its values.
///
/// A matrix is *loose* if its blocks lie anywhere among its values, as they do after they have
/// travelled. It has an offset for each block, and `volume_of` does not work for it.
struct Structure {
  VectorView<const int> row_sizes;
  VectorView<const int> column_sizes;
  VectorView<const Index> row_starts;
  VectorView<const int> rows;
  VectorView<const int> columns;
  VectorView<const Index> offsets;

  static constexpr Index absent = BlockRow::absent;

  KOKKOS_INLINE_FUNCTION Index blocks() const { return rows_of(columns); }

  KOKKOS_INLINE_FUNCTION Range blocks_in_row(Index row) const {
    return {row_starts(row), row_starts(row + 1)};
  }

  KOKKOS_INLINE_FUNCTION int volume_of(Index block) const {
    return static_cast<int>(offsets(block + 1) - offsets(block));
  }

  KOKKOS_INLINE_FUNCTION BlockRow row(Index number) const {
    const Range all = blocks_in_row(number);
    return {all.begin, columns.data() + all.begin, static_cast<int>(all.size()),
            static_cast<int>(rows_of(column_sizes))};
  }

  /// The block at that place, or `absent`.
  KOKKOS_INLINE_FUNCTION Index find(Index number, int column) const {
    return row(number).find(column);
  }
};

inline auto structure_of(const BlockMatrix& matrix) {
  return bundle<Structure>(in(matrix.row_blocking.sizes), in(matrix.column_blocking.sizes),
                           in(matrix.pattern.row_starts), in(matrix.pattern.rows),
                           in(matrix.pattern.columns), in(matrix.offsets));
}

/// Allocates a pattern, whose rows and columns the caller must fill.
Pattern make_pattern(Runtime& runtime, Vector<Index> row_starts, Index blocks);

/// Where each block of a list begins if they lie one after another, and then their number of
/// values.
Vector<Index> offsets_of(Runtime& runtime, const Blocking& row_blocking,
                         const Blocking& column_blocking, const Vector<int>& rows,
                         const Vector<int>& columns);

/// The index of a matrix with that pattern. It has no buffer for values.
BlockMatrix laid_out(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern);

/// The same with uninitialised values. It waits for their number.
BlockMatrix with_pattern(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern);

BlockMatrix without_blocks(Runtime& runtime, const Blocking& rows, const Blocking& columns);

/// Throws UsageError, saying that `which` differ.
void require_equal(const Blocking& one, const Blocking& other, const char* which);

/// `owners` are as in a Distribution. Throws UsageError if there are too many or too few.
Blocking owned_by(Blocking blocking, const std::vector<int>& owners);

inline bool have_same_owners(const Blocking& one, const Blocking& other) {
  return one.owners == other.owners || one.owners->given == other.owners->given;
}

template <class T>
bool same_buffer(const Vector<T>& one, const Vector<T>& other) {
  return one.size() == other.size() && one.region().data() == other.region().data();
}

/// The lane for work on indices. It is ahead of the stacks, which wait for it.
inline DeviceLane index_lane(Runtime& runtime) {
  return runtime.device_lane("blocksparse: index", Priority::high).in_phase(phase::pattern);
}

/// The lane for moving values, so that work on indices need not wait for it.
inline DeviceLane copy_lane(Runtime& runtime) {
  return runtime.device_lane("blocksparse: copies", Priority::high).in_phase(phase::copies);
}

/// Chooses a power of two of threads for each block, so that each gets a few of a mean block's
/// values.
inline int log_threads_per_block(Index blocks, Index values) {
  constexpr Index values_per_thread = 8;
  int log = 0;
  while (build::has_gpu && blocks > 0 && (blocks * values_per_thread << log) < values) ++log;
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

/// Calls `visit(block, share)` for `some` of so many blocks, which have so many values in all.
template <class Visit>
void for_each_share(DeviceContext& device, const char* label, Index blocks, Index values,
                    Range some, const Visit& visit) {
  const int log_threads = log_threads_per_block(blocks, values);
  device.for_each(label, some.size() << log_threads,
                  BlockShares<Visit>{some.begin, log_threads, visit});
}

template <class Visit>
void for_each_share(DeviceContext& device, const char* label, Index blocks, Index values,
                    const Visit& visit) {
  for_each_share(device, label, blocks, values, {0, blocks}, visit);
}

}  // namespace runnel::blocksparse::internal
