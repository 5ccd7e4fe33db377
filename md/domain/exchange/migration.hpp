#pragma once

#include "runnel/md/domain/cells.hpp"
#include "runnel/md/domain/exchange/routes.hpp"

namespace runnel::md::internal {

/// Sends atoms that have left the brick to the ranks that own their cells.
class Migration {
 public:
  Migration(const ProcessGrid& ranks, DeviceLane lane, const Decomposition& domains);

  /// Collective. Marks the atoms that leave as departed, and appends those that arrive. Returns the
  /// number that this rank now has.
  Index migrate(const CellLayout& layout, Particles& atoms, StatusBuffer& status, int step);

 private:
  const ProcessGrid& ranks_;
  DeviceLane lane_;
  Int3 cells_below_;
  Int3 cells_above_;
  Routes count_routes_;
  Vector<int> peers_by_direction_;
  Vector<int> counts_;
  Workspace<Bin> bins_{ranks_.runtime(), "destinations"};
  Workspace<AtomRecord> records_{ranks_.runtime(), "migrants"};
};

}  // namespace runnel::md::internal
