#pragma once

#include "runnel/md/domain/cell_grid.hpp"
#include "runnel/md/domain/routes.hpp"

namespace runnel::md::internal {

/// Keeps ghosts of the atoms in the cells around the brick. Cells travel whole and in order, so the
/// ghosts arrive sorted.
class Halo {
 public:
  Halo(const ProcessGrid& ranks, const Decomposition& domains);

  /// Chooses and fetches the ghosts after a sort, and completes `slot_starts`.
  void connect(DeviceLane& lane, const CellLayout& layout, const Vector<int>& slot_starts,
               Particles& atoms);

  /// Copies the own atoms' rows to their ghosts on other ranks, on lanes of its own.
  void forward(const Matrix<double>& values);

  /// From the packing of the outgoing values to the unpacking of the incoming, once that is done.
  double seconds_forwarding() { return clock_.seconds_in(true); }

 private:
  const ProcessGrid& ranks_;
  const std::vector<Peer>& peers_;
  DeviceLane lane_;
  Routes cell_routes_;
  Routes routes_;
  Range own_rows_;
  Workspace<int> cell_counts_;
  Workspace<int> room_for_sent_;
  Vector<int> sent_atoms_;
  Workspace<AtomRecord> records_;
  Workspace<double> outbox_;
  Workspace<double> inbox_;
  PhaseClock<bool> clock_;
};

}  // namespace runnel::md::internal
