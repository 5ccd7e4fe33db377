// Sorting a rank's atoms into its cells.
#pragma once

#include "runnel/md/domain/cell_grid.hpp"
#include "runnel/md/domain/status.hpp"

namespace runnel::md::internal {

/// What a neighbour list is built from.
struct SortedAtoms {
  CellGrid grid;
  MatrixView<const int> faces;
  VectorView<const CellLink> links;
  MatrixView<const double> positions;
  VectorView<const Tag> tags;
  VectorView<const int> slots;        ///< Each own atom's slot.
  VectorView<const int> slot_starts;  ///< Each slot's first atom, then the number of atoms.

  /// How far the box with these corners is from the cell along each axis, or 0 where they overlap.
  KOKKOS_INLINE_FUNCTION Vec3 gaps_to(Int3 cell, Vec3 low, Vec3 high) const {
    const auto along = [&](int axis) {
      const int row = cell[axis] + grid.reach[axis];
      const double below = faces(Index{row}, axis) * grid.thickness[axis];
      const double above = faces(Index{row} + 1, axis) * grid.thickness[axis];
      return larger(
          larger(below - (high[axis] - grid.low[axis]), low[axis] - grid.low[axis] - above), 0.0);
    };
    return {along(0), along(1), along(2)};
  }
};

/// Where a counting sort puts an atom. The place within the slot comes from an atomic counter.
struct Bin {
  int slot;
  int place;
};

struct alignas(8) CellMember {
  int atom;
  int id;
};

/// A lost atom's NaN must get a place in a sort too.
KOKKOS_INLINE_FUNCTION double sort_key(double coordinate) {
  return coordinate < HUGE_VAL ? coordinate : HUGE_VAL;
}

/// The order of a cell's atoms. Those of the same height go by their ids.
enum class CellOrder { by_id, by_height };

class Cells {
 public:
  Cells(Runtime& runtime, bool keeps_positions)
      : runtime_(runtime), keeps_positions_(keeps_positions) {
    counts_.resize(0);
  }

  /// Wraps the own atoms into the box, and writes the `staying` that have not departed to `sorted`,
  /// slot after slot. Their order does not depend on timing, so neither does any sum of forces.
  /// It also clears what the status says of the last list.
  void sort(DeviceLane& lane, const CellLayout& layout, CellOrder order, const Particles& atoms,
            Index staying, Particles& sorted, const Vector<KernelStatus>& status, ListStep step);

  /// Where the atoms were at the last sort. It has no rows unless those are kept.
  const Matrix<double>& positions() const { return positions_.matrix(); }

  /// `sort` leaves the ghost cells' entries for the halo to fill.
  Vector<int> slot_starts() const { return slot_starts_.vector(); }

  auto sorted_atoms(const CellLayout& layout, const Particles& particles) const {
    return bundle<SortedAtoms>(layout.grid, in(layout.faces), in(layout.links),
                               in(particles.positions), in(particles.tags), in(slots_.vector()),
                               in(slot_starts()));
  }

 private:
  Runtime& runtime_;
  bool keeps_positions_;
  Workspace<double> positions_{runtime_, "listed positions"};
  Workspace<int> slots_{runtime_, "slots"};
  Workspace<int> slot_starts_{runtime_, "slot starts"};
  Workspace<int> counts_{runtime_, "atoms in slots"};  ///< They are zero between sorts.
  Workspace<Bin> bins_{runtime_, "bins"};
  Workspace<CellMember> members_{runtime_, "members"};
};

}  // namespace runnel::md::internal
