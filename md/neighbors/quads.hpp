// Quads: four atoms of one cell that lie close together, and so have nearly the same neighbours.
#pragma once

#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {

/// A cell's last quad may lack its last atoms, and a quad between two cells' may lack all.
struct alignas(16) Quad {
  static constexpr int size = 4;
  static constexpr int absent = -1;

  int rows[size] = {absent, absent, absent, absent};

  KOKKOS_INLINE_FUNCTION bool is_empty() const { return rows[0] == absent; }
  KOKKOS_INLINE_FUNCTION int row_or_first(int i) const {
    return rows[i] == absent ? rows[0] : rows[i];
  }
};

/// With one quad more for each slot, a cell finds its first quad without a prefix sum.
inline Index quads_for(Index atoms, const CellGrid& grid) {
  return atoms / Quad::size + grid.own_slots();
}

/// Each cell's atoms must be sorted by height, and `quads` must be empty ones. `order` is room for
/// a number for each atom.
void form_quads(DeviceContext& device, SortedAtoms atoms, VectorView<int> order,
                VectorView<Quad> quads);

}  // namespace runnel::md::internal
