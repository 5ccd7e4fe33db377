// The portable neighbour list, which also serves where no other does.
#pragma once

#include "runnel/md/domain/cells.hpp"
#include "runnel/md/neighbors/exclusions.hpp"

namespace runnel::md::internal {

/// Building the list takes as long as its scattered stores, so each stores two neighbours.
struct alignas(16) ImagePack {
  static constexpr int size = 2;

  Image images[size];
};

/// A group of threads shares each atom's list. Its members take packs that follow each other, and
/// whose atoms so lie close together in memory.
template <template <class> class Qualified>
struct GlobalListViews {
  MatrixView<Qualified<ImagePack>> packs;  ///< It has a row for each member of each atom's group.
  VectorView<Qualified<int>> counts;
  int members;  ///< A power of two.

  KOKKOS_INLINE_FUNCTION int room() const {
    return packs.extent_int(1) * members * ImagePack::size;
  }

  KOKKOS_INLINE_FUNCTION auto& pack_with(Index atom, int neighbor) const {
    const int pack = neighbor / ImagePack::size;
    return packs(atom * members + (pack & (members - 1)), pack >> backend::lowest_bit(members));
  }

  /// How many of the atom's neighbours are in that member's row.
  KOKKOS_INLINE_FUNCTION int count_of(Index atom, int member) const {
    const int full_columns = counts(atom) / ImagePack::size >> backend::lowest_bit(members);
    const int rest = counts(atom) - (full_columns * members + member) * ImagePack::size;
    return full_columns * ImagePack::size + larger(smaller(rest, +ImagePack::size), 0);
  }
};

/// The size of the groups for lists with this much room.
inline int members_for_lists_of(Index room) { return backend::has_groups && room >= 200 ? 8 : 1; }

/// Each cell's atoms must be sorted by height. It reports the longest list: if that exceeds an
/// atom's room, the list must be built again.
void build_global_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                       GlobalListViews<Writable> list, VectorView<KernelStatus> status);

}  // namespace runnel::md::internal
