#pragma once

#include <optional>

#include "runnel/md/domain/halo.hpp"
#include "runnel/md/domain/migration.hpp"
#include "runnel/md/neighbors/tile_list.hpp"

namespace runnel::md::internal {

struct TileList {
  ListSizes sizes;
  Vector<Index> neighborhood_starts;
  Vector<Image> halos;
  Matrix<NeighborPack> packs;
};

/// Keeps a full neighbour list: over the largest tiles that fit into shared memory, and otherwise
/// in global memory. Capacities grow as needed, and nothing is ever cut off.
class Neighbors {
 public:
  Neighbors(const ProcessGrid& ranks, DeviceLane lane, const System& system,
            const Decomposition& domains, Halo& halo, std::size_t shared_bytes_cap);

  /// Collective. Migrates and sorts the particles, using `spare` as room, fetches their ghosts, and
  /// lists their neighbours.
  void rebuild(Particles& particles, Particles& spare, StatusBuffer& status, int step);

  const CellLayout& layout() const { return *layout_; }
  const Vector<int>& slot_starts() const { return cells_.slot_starts(); }
  const std::optional<TileList>& tiles() const { return tiles_; }
  /// The list if there are no tiles.
  const Matrix<Image>& global() const { return global_; }
  /// For each atom, its packs in the one list or its neighbours in the other.
  const Vector<int>& counts() const { return counts_; }

 private:
  void lay_out_cells();
  bool list_over_tiles(const Particles& particles, StatusBuffer& status);
  void list_globally(const Particles& particles, StatusBuffer& status);
  bool had_room(StatusBuffer& status);

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  DeviceLane lane_;
  const System& system_;
  const Decomposition& domains_;
  Halo& halo_;
  Migration migration_{ranks_, lane_, domains_};
  Cells cells_{runtime_};
  std::size_t shared_bytes_;
  std::vector<Int3> tile_shapes_;  ///< Those not yet found too large, the next to try last.
  std::optional<CellLayout> layout_;
  Index room_;  ///< For one atom's neighbours.

  std::optional<TileList> tiles_;
  Matrix<Image> global_;
  Vector<int> counts_;
  Workspace<Index> room_for_halo_starts_{runtime_, "halo starts"};
  Workspace<Image> room_for_images_{runtime_, "neighbor images"};
  Workspace<NeighborPack> room_for_packs_{runtime_, "neighbors"};
  Workspace<int> room_for_counts_{runtime_, "neighbor counts"};
};

}  // namespace runnel::md::internal
