// Sorting a rank's atoms into its cells.
#pragma once

#include "runnel/md/domain/cell_grid.hpp"
#include "runnel/md/domain/status.hpp"

namespace runnel::md::internal {

/// What a neighbour list is built from.
struct SortedAtoms {
  CellGrid grid;
  VectorView<const CellLink> links;
  MatrixView<const double> positions;
  VectorView<const Tag> tags;
  VectorView<const int> slots;        ///< Each own atom's slot.
  VectorView<const int> slot_starts;  ///< Each slot's first atom, then the number of atoms.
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

/// The order of a cell's atoms. Those of the same height go by their ids.
enum class CellOrder { by_id, by_height };

class Cells {
 public:
  explicit Cells(Runtime& runtime) : runtime_(runtime) {}

  /// Wraps the own atoms into the box, and writes the `staying` that have not departed to `sorted`,
  /// slot after slot. Their order does not depend on timing, so neither does any sum of forces.
  /// It also clears what the status says of the last list.
  void sort(DeviceLane& lane, const CellLayout& layout, CellOrder order, const Particles& atoms,
            Index staying, Particles& sorted, const Vector<KernelStatus>& status, int step);

  /// `sort` leaves the ghost cells' entries for the halo to fill.
  Vector<int> slot_starts() const { return slot_starts_.vector(); }

  auto sorted_atoms(const CellLayout& layout, const Particles& particles) const {
    return bundle<SortedAtoms>(layout.grid, in(layout.links), in(particles.positions),
                               in(particles.tags), in(slots_.vector()), in(slot_starts()));
  }

 private:
  Runtime& runtime_;
  Workspace<int> slots_{runtime_, "slots"};
  Workspace<int> slot_starts_{runtime_, "slot starts"};
  Workspace<Bin> bins_{runtime_, "bins"};
  Workspace<CellMember> members_{runtime_, "members"};
};

}  // namespace runnel::md::internal
