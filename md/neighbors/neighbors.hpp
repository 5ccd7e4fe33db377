#pragma once

#include <optional>

#include "runnel/md/domain/halo.hpp"
#include "runnel/md/domain/migration.hpp"
#include "runnel/md/neighbors/long_list.hpp"
#include "runnel/md/neighbors/tile_list.hpp"

namespace runnel::md::internal {

/// What a force kernel sees of the list in global memory.
struct GlobalList {
  MatrixView<const Image> neighbors;
  VectorView<const int> counts;
};

/// What a force kernel sees of the list over tiles.
struct Tiles {
  int cells_in_tile;
  int cells_in_neighborhood;
  ListSizes sizes;
  Range chosen;  ///< The tiles to compute, as places in `order`.
  VectorView<const int> order;
  VectorView<const int> slot_starts;
  TileListViews<ReadOnly> list;
};

/// Keeps a full neighbour list: over the largest tiles that fit into shared memory, and otherwise
/// in global memory, as a long list or a plain one. Only those two leave out special pairs.
/// Capacities grow as needed, and nothing is ever cut off.
class Neighbors {
 public:
  Neighbors(const ProcessGrid& ranks, DeviceLane lane, const System& system,
            const Decomposition& domains, const Exclusions& exclusions, Halo& halo,
            StatusBuffer& status, std::size_t shared_bytes_cap);

  /// Collective. Migrates and sorts the particles, using `spare` as room, fetches their ghosts, and
  /// lists their neighbours.
  void rebuild(Particles& particles, Particles& spare, int step);

  double longest_cutoff() const { return longest_cutoff_; }
  bool has_tiles() const { return !tile_shapes_.empty(); }
  bool has_long_list() const { return has_long_list_; }
  /// These tiles touch no ghost, so they can be computed while the ghosts travel.
  Range interior_tiles() const { return {0, layout_->interior_tiles}; }
  Range boundary_tiles() const { return {layout_->interior_tiles, layout_->grid.tiles.volume()}; }

  auto tiles(Range chosen) const {
    const CellGrid& grid = layout_->grid;
    const auto list =
        bundle<TileListViews<ReadOnly>>(in(neighborhood_starts_.vector()), in(images_.vector()),
                                        in(packs_.matrix()), in(counts_.vector()));
    return bundle<Tiles>(grid.tile.volume(), neighborhood_shape(grid).volume(), sizes_, chosen,
                         in(layout_->tile_order), in(cells_.slot_starts()), list);
  }
  auto long_list() const {
    return bundle<LongListViews<ReadOnly>>(in(entries_.matrix()), in(long_counts_.vector()),
                                           in(types_.vector()));
  }
  auto global_list() const {
    return bundle<GlobalList>(in(images_.matrix()), in(counts_.vector()));
  }

 private:
  void lay_out_cells();
  bool list_over_tiles(const Particles& particles);
  void list_globally(const Particles& particles);
  bool may_use_long_list() const;
  bool suits_a_long_list(const Particles& particles) const;
  void build_long(const Particles& particles);
  bool had_room();

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  DeviceLane lane_;
  const System& system_;
  const Decomposition& domains_;
  const Exclusions& exclusions_;
  Halo& halo_;
  StatusBuffer& status_;
  Migration migration_{ranks_, lane_, domains_};
  Cells cells_{runtime_};
  std::size_t shared_bytes_;
  std::vector<Int3> tile_shapes_;  ///< The shapes not yet found too large. The last is in use.
  std::optional<CellLayout> layout_;
  double longest_cutoff_ = system_.pair.longest_cutoff();
  bool has_long_list_ = false;
  Index room_;  ///< How many neighbours an atom's list can hold.

  ListSizes sizes_;
  Workspace<Index> neighborhood_starts_{runtime_, "neighborhood starts"};
  Workspace<Image> images_{runtime_, "neighbor images"};
  Workspace<NeighborPack> packs_{runtime_, "neighbors"};
  Workspace<int> counts_{runtime_, "neighbor counts"};
  Workspace<LongEntry> entries_{runtime_, "long list"};
  Workspace<LongCounts> long_counts_{runtime_, "long list's counts"};
  Workspace<std::uint8_t> types_{runtime_, "types"};
};

}  // namespace runnel::md::internal
