#pragma once

#include <array>

#include "runnel/md/domain/cell_grid.hpp"
#include "runnel/md/domain/exchange/routes.hpp"

namespace runnel::md::internal {

/// Keeps the ghosts: copies of other ranks' atoms in the cells around the brick. Cells travel whole
/// and in order, so the ghosts arrive sorted.
class Halo {
 public:
  static constexpr Index most_columns = 3;

  Halo(const ProcessGrid& ranks, const Decomposition& domains);

  /// Chooses and fetches the ghosts after a sort, and completes `slot_starts`.
  void exchange_ghosts(DeviceLane& lane, const CellLayout& layout, const Vector<int>& slot_starts,
                       Particles& atoms);

  /// Copies the own atoms' rows to their ghosts on other ranks, on lanes of its own.
  void forward(const Matrix<double>& values);

  /// The time from packing to unpacking, summed over the exchanges that have finished.
  double seconds_forwarding() { return clock_.seconds_in(true); }

 private:
  const ProcessGrid& ranks_;
  DeviceLane lane_ = ranks_.runtime().device_lane("md: halo", Priority::high);
  Routes cell_routes_;
  Routes routes_;
  Range own_rows_;
  Workspace<int> cell_counts_{ranks_.runtime(), "atoms in sent cells"};
  Workspace<int> sent_atoms_{ranks_.runtime(), "sent atoms"};
  Workspace<AtomRecord> records_{ranks_.runtime(), "ghost records"};
  Workspace<double> outbox_{ranks_.runtime(), "halo outbox"};
  /// Exchanges take these in turn, so one can arrive before the last has been unpacked.
  std::array<Workspace<double>, 2> inboxes_{
      {{ranks_.runtime(), "halo inbox"}, {ranks_.runtime(), "halo inbox"}}};
  int turn_ = 0;
  PhaseClock<bool> clock_;
};

}  // namespace runnel::md::internal
