// How a rank numbers its cells.
#pragma once

#include "runnel/md/domain/decomposition.hpp"
#include "runnel/md/domain/particles.hpp"

namespace runnel::md::internal {

/// A cell in or around the brick, as the slot that holds its atoms and a periodic shift.
struct alignas(8) CellLink {
  int slot;
  std::int8_t shift[3];

  KOKKOS_INLINE_FUNCTION Image image_of(int atom, int type) const {
    return {atom, {shift[0], shift[1], shift[2]}, static_cast<std::uint8_t>(type)};
  }
};

/// The brick's cells are numbered tile after tile, so that a tile's atoms are contiguous. Those
/// numbers are slots; tiles at the far faces have slots with no cell. Ghost cells' slots follow.
struct CellGrid {
  Vec3 low;
  Vec3 box;
  Vec3 side;
  double range;
  Int3 cells;  ///< How many the whole box has along each axis.
  Brick own;
  Int3 reach;
  Int3 tile;
  Int3 tiles;

  CellGrid(const System& system, const Decomposition& domains, Int3 tile_shape);

  /// Stretches the cells over a box that has changed.
  void fit(const Box& changed);

  KOKKOS_INLINE_FUNCTION int own_slots() const { return tiles.volume() * tile.volume(); }
  KOKKOS_INLINE_FUNCTION Int3 surroundings() const { return own.cells + reach + reach; }

  // These cells count from the brick's corner.

  KOKKOS_INLINE_FUNCTION int slot_of(Int3 cell) const {
    return tiles.index_of({cell.x / tile.x, cell.y / tile.y, cell.z / tile.z}) * tile.volume() +
           tile.index_of({cell.x % tile.x, cell.y % tile.y, cell.z % tile.z});
  }

  KOKKOS_INLINE_FUNCTION Int3 corner_of_tile(int index) const {
    const Int3 place = tiles.place_of(index);
    return {place.x * tile.x, place.y * tile.y, place.z * tile.z};
  }

  KOKKOS_INLINE_FUNCTION Int3 cell_of(int slot) const {
    return corner_of_tile(slot / tile.volume()) + tile.place_of(slot % tile.volume());
  }

  /// How far the position is from the cell along each axis, which is 0 between the cell's faces.
  KOKKOS_INLINE_FUNCTION Vec3 gaps_to(Int3 cell, Vec3 position) const {
    const auto along = [&](int axis) {
      const double centre = low[axis] + (own.first[axis] + cell[axis] + 0.5) * side[axis];
      return larger(fabs(position[axis] - centre) - side[axis] / 2, 0.0);
    };
    return {along(0), along(1), along(2)};
  }

  KOKKOS_INLINE_FUNCTION int link_index(Int3 cell) const {
    return surroundings().index_of(cell + reach);
  }

  /// Wraps the atom into the box. Returns false if it is NaN or more than a box away.
  KOKKOS_INLINE_FUNCTION bool wrap_into_cell(const ParticleViews<Writable>& atoms, Index atom,
                                             Int3& cell) const {
    bool found = true;
    const auto along = [&](int axis) {
      double x = atoms.positions(atom, axis);
      const int boxes = x < low[axis] ? -1 : x >= low[axis] + box[axis] ? 1 : 0;
      if (boxes != 0) {
        atoms.positions(atom, axis) = x -= boxes * box[axis];
        atoms.tags(atom).crossings[axis] += boxes;
      }
      const double offset = x - low[axis];
      found = found && offset > -1e-9 * box[axis] && offset < (1 + 1e-9) * box[axis];
      return found ? smaller(static_cast<int>(offset / side[axis]), cells[axis] - 1) : 0;
    };
    cell = Int3{along(0), along(1), along(2)} - own.first;
    return found;
  }
};

/// A grid, with the tables that follow from it.
struct CellLayout {
  CellLayout(Runtime& runtime, DeviceLane& lane, const CellGrid& cell_grid,
             const Decomposition& domains);

  CellGrid grid;
  int ghost_cells = 0;
  Vector<CellLink> links;  ///< Indexed by `link_index`.
  Vector<int> sent_slots;  ///< The cells that peers need, one peer after another.
  /// Lists the tiles that need no ghost, then the others. It is empty on a rank with no ghosts.
  Vector<int> tile_order;
  int interior_tiles = 0;
};

}  // namespace runnel::md::internal
