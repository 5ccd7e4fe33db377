// A CPU's neighbour list for long cutoffs, whose tiles would not fit into its caches.
#pragma once

#include "runnel/md/neighbors/belts.hpp"
#include "runnel/md/neighbors/exclusions.hpp"

namespace runnel::md::internal {

struct LongEntry {
  static constexpr Index most_rows = Index{1} << (32 - BoxShift::width);

  std::uint32_t bits;

  static KOKKOS_INLINE_FUNCTION LongEntry of(int row, BoxShift shift) {
    return {static_cast<std::uint32_t>(row) << BoxShift::width | shift.bits};
  }

  KOKKOS_INLINE_FUNCTION unsigned row() const { return bits >> BoxShift::width; }
  KOKKOS_INLINE_FUNCTION BoxShift shift() const { return {bits & BoxShift::mask}; }
};

template <template <class> class Qualified>
struct LongListViews {
  MatrixView<Qualified<LongEntry>> entries;  ///< It has a column for each atom.
  VectorView<Qualified<int>> counts;
  /// Of the ghosts too. They gather faster from here than from the tags.
  VectorView<Qualified<std::uint8_t>> types;
  /// Whether a pair is listed only for the lower of its rows, which then gives the other its
  /// reaction. That halves the work, but only a lone thread can do it.
  bool is_half;

  /// A block is one thread, and takes several atoms so that it is worth starting. A half list's
  /// atoms must come in order, so one block takes all.
  KOKKOS_INLINE_FUNCTION Index atoms_per_block() const {
    return is_half ? larger<Index>(rows_of(counts), 1) : 16;
  }
  Index blocks() const { return ceil_div(rows_of(counts), atoms_per_block()); }
  KOKKOS_INLINE_FUNCTION Range atoms_of(Index block) const {
    return {block * atoms_per_block(), smaller((block + 1) * atoms_per_block(), rows_of(counts))};
  }
};

/// Each cell's atoms must be sorted by height. It reports the longest list: if that exceeds the
/// rows of `entries`, the list must be built again.
void build_long_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                     LongListViews<Writable> list, VectorView<KernelStatus> status);

}  // namespace runnel::md::internal
