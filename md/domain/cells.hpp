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
  VectorView<const int> slots;        ///< Of each own atom.
  VectorView<const int> slot_starts;  ///< Each slot's first atom, then the number of atoms.
};

struct Bin {
  int slot;
  int place;
};

class Cells {
 public:
  explicit Cells(Runtime& runtime);

  /// Wraps the own atoms into the box, and writes those that have not departed, `staying` in
  /// number, to `sorted`: by slot and then by id. That order does not depend on timing, so neither
  /// does any sum of forces. It also clears the signalled sizes.
  void sort(DeviceLane& lane, const CellLayout& layout, const Particles& atoms, Index staying,
            Particles& sorted, const Vector<KernelStatus>& status, int step);

  /// `sort` leaves the ghost cells' entries to the halo.
  const Vector<int>& slot_starts() const { return slot_starts_; }

  auto sorted_atoms(const CellLayout& layout, const Particles& particles) const {
    return bundle<SortedAtoms>(layout.grid, in(layout.links), in(particles.positions),
                               in(particles.tags), in(slots_), in(slot_starts_));
  }

  struct alignas(8) Member {
    int atom;
    int id;
  };

 private:
  Workspace<int> room_for_slots_;
  Workspace<int> room_for_starts_;
  Workspace<Bin> room_for_bins_;
  Workspace<Member> room_for_members_;
  Vector<int> slots_;
  Vector<int> slot_starts_;
};

}  // namespace runnel::md::internal
