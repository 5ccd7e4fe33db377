// Sorting atoms into cells at least as wide as the neighbour list's range.
#pragma once

#include "md/particles.hpp"

namespace runnel::md {

struct Int3 {
  int x;
  int y;
  int z;

  KOKKOS_INLINE_FUNCTION int volume() const { return x * y * z; }
  KOKKOS_INLINE_FUNCTION Int3 operator+(Int3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  /// Of a place within these extents, with x running fastest.
  KOKKOS_INLINE_FUNCTION int index_of(Int3 at) const { return (at.z * y + at.y) * x + at.x; }
  KOKKOS_INLINE_FUNCTION Int3 place_of(int index) const {
    return {index % x, index / x % y, index / (x * y)};
  }
};

/// Cells are numbered tile after tile, so that a tile's atoms are contiguous. Those numbers are
/// slots; tiles at the far faces have slots with no cell.
struct CellGrid {
  Vec3 low;
  Vec3 box;
  Vec3 side;
  double range;
  Int3 cells;
  Int3 reach;  ///< In cells. Above 1 only where the box is shorter than the range.
  Int3 tile;
  Int3 tiles;

  CellGrid(const System& system, Int3 tile_shape);

  KOKKOS_INLINE_FUNCTION int slots() const { return tiles.volume() * tile.volume(); }

  KOKKOS_INLINE_FUNCTION int slot_of(Int3 cell) const {
    return tiles.index_of({cell.x / tile.x, cell.y / tile.y, cell.z / tile.z}) * tile.volume() +
           tile.index_of({cell.x % tile.x, cell.y % tile.y, cell.z % tile.z});
  }

  KOKKOS_INLINE_FUNCTION Int3 corner_of_tile(int index) const {
    const Int3 place = tiles.place_of(index);
    return {place.x * tile.x, place.y * tile.y, place.z * tile.z};
  }

  /// A cell that may lie outside the box, as one inside it and a shift.
  struct Wrapped {
    int slot;
    Int3 shift;

    KOKKOS_INLINE_FUNCTION Image image_of(int atom, int type) const {
      using Shift = std::int8_t;
      return {
          atom,
          {static_cast<Shift>(shift.x), static_cast<Shift>(shift.y), static_cast<Shift>(shift.z)},
          static_cast<std::uint8_t>(type)};
    }
  };

  KOKKOS_INLINE_FUNCTION Wrapped wrap(Int3 cell) const {
    const auto boxes = [](int i, int count) { return i < 0 ? (i + 1) / count - 1 : i / count; };
    const Int3 shift{boxes(cell.x, cells.x), boxes(cell.y, cells.y), boxes(cell.z, cells.z)};
    return {slot_of({cell.x - shift.x * cells.x, cell.y - shift.y * cells.y,
                     cell.z - shift.z * cells.z}),
            shift};
  }
};

/// What a neighbour list is built from.
struct SortedAtoms {
  CellGrid grid;
  MatrixView<const double> positions;
  VectorView<const int> types;
  VectorView<const int> slots;        ///< Of each atom.
  VectorView<const int> slot_starts;  ///< Each slot's first atom, then the number of atoms.
};

struct Cells {
  CellGrid grid;
  Vector<int> slots;
  Vector<int> slot_starts;

  auto sorted_atoms(const Particles& particles) const {
    return bundle<SortedAtoms>(grid, in(particles.positions), in(particles.types), in(slots),
                               in(slot_starts));
  }
};

/// Wraps the atoms into the box, and writes them to `sorted` by slot and then by id. That order
/// does not depend on timing, so neither does any sum of forces.
Cells sort_into_cells(Runtime& runtime, DeviceLane& lane, const CellGrid& grid,
                      const Particles& atoms, const Particles& sorted,
                      const Vector<Signals>& signals, int step);

}  // namespace runnel::md
