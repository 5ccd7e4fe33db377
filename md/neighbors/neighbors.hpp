#pragma once

#include <optional>

#include "runnel/core/job/job.hpp"
#include "runnel/md/domain/exchange/halo.hpp"
#include "runnel/md/domain/exchange/migration.hpp"
#include "runnel/md/neighbors/compact_atoms.hpp"
#include "runnel/md/neighbors/global_list.hpp"
#include "runnel/md/neighbors/long_list.hpp"
#include "runnel/md/neighbors/quad_list.hpp"
#include "runnel/md/neighbors/tile_list.hpp"

namespace runnel::md::internal {

/// A rank on its own builds the lists of up to this many atoms on trust. With more, a wait for the
/// list's sizes is short beside the build.
inline constexpr Index most_atoms_on_trust = 300'000;

/// What a force kernel sees of the list over tiles.
struct Tiles {
  int cells_in_tile;
  ListSizes sizes;
  Range chosen;  ///< The tiles to compute, as places in `order`.
  VectorView<const int> order;
  VectorView<const int> slot_starts;
  TileListViews<ReadOnly> list;
};

struct ListOptions {
  std::size_t shared_bytes_cap;
  bool uses_quads;  ///< For long cutoffs.
};

/// Keeps a neighbour list: over the largest tiles that fit into shared memory, and otherwise in
/// global memory, as a quad list, a long list or a plain one. Only those three leave out special
/// pairs. Capacities grow as needed, and nothing is ever cut off.
class Neighbors {
 public:
  Neighbors(const ProcessGrid& ranks, DeviceLane lane, const System& system,
            const Decomposition& domains, const Exclusions& exclusions, Halo& halo,
            StatusBuffer& status, ListOptions options);

  /// Collective. Migrates and sorts the particles, using `spare` as room, fetches their ghosts, and
  /// lists their neighbours. A list on trust gets the room that the last one had.
  void rebuild(Particles& particles, Particles& spare, ListStep step);
  /// Tells of the sizes that a list on trust turned out to have.
  void take_sizes(const ListSizes& measured);
  /// It changes whenever the tasks that use the list would get other buffers or sizes.
  int edition() const { return edition_; }
  int fullest_cell() const { return fullest_cell_; }
  /// Where the atoms were when the list was built, if the skin is checked.
  const Matrix<double>& listed_positions() const { return cells_.positions(); }

  double longest_cutoff() const { return longest_cutoff_; }
  double range() const { return layout_->grid.range; }
  bool has_tiles() const { return !tile_shapes_.empty(); }
  /// Whether it is a quad list or a long one.
  bool is_long() const { return is_long_; }
  bool has_quad_list() const { return is_long_ && uses_quads_; }
  /// These tiles touch no ghost, so they can be computed while the ghosts travel.
  Range interior_tiles() const { return {0, layout_->interior_tiles}; }
  Range boundary_tiles() const { return {layout_->interior_tiles, layout_->grid.tiles.volume()}; }

  auto tiles(Range chosen) const {
    const CellGrid& grid = layout_->grid;
    const auto list =
        bundle<TileListViews<ReadOnly>>(in(neighborhoods_.vector()), in(images_.vector()),
                                        in(packs_.matrix()), in(counts_.vector()));
    return bundle<Tiles>(grid.tile.volume(), sizes_, chosen, in(layout_->tile_order),
                         in(cells_.slot_starts()), list);
  }
  auto quad_list() const {
    return bundle<QuadListViews<ReadOnly>>(in(quads_.vector()), in(quad_entries_.matrix()),
                                           in(counts_.vector()));
  }
  auto long_list() const {
    return bundle<LongListViews<ReadOnly>>(in(entries_.matrix()), in(counts_.vector()),
                                           in(types_.vector()), is_half_);
  }
  /// Under a half list, zeroed room for the sums of each own atom.
  Vector<double> reactions() const { return reactions_.vector(); }
  /// Under a quad list in mixed precision, room for the atoms and the ghosts.
  Vector<CompactAtom> compact_atoms() const { return compact_atoms_.vector(); }
  auto global_list() const {
    return bundle<GlobalListViews<ReadOnly>>(in(image_packs_.matrix()), in(counts_.vector()),
                                             members_for_lists_of(room_));
  }

 private:
  void lay_out_cells();
  bool list_over_tiles(const Particles& particles);
  void build_over_tiles(const Particles& particles, const ListSizes& room);
  bool fits_shared_memory(const ListSizes& sizes) const;
  ListSizes roomier(const ListSizes& sizes) const;
  bool find_room_for_tiles(const ListSizes& measured);
  void list_globally(const Particles& particles, bool on_trust);
  bool suits_a_long_list(const Particles& particles) const;
  void build_over_quads(const Particles& particles);
  void build_long(const Particles& particles);
  void build_portably(const Particles& particles);
  bool lists_had_room(const ListSizes& measured);

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  DeviceLane lane_;
  const System& system_;
  const Decomposition& domains_;
  const Exclusions& exclusions_;
  Halo& halo_;
  StatusBuffer& status_;
  Migration migration_{ranks_, lane_, domains_};
  Cells cells_{runtime_, system_.neighbor.check};
  std::size_t shared_bytes_;
  std::vector<Int3> tile_shapes_;  ///< The shapes not yet found too large. The last is in use.
  std::optional<CellLayout> layout_;
  double longest_cutoff_ = system_.pair.longest_cutoff();
  bool uses_quads_;
  bool is_long_ = false;
  Index room_;  ///< How many neighbours the list of an atom, or of a quad, can hold.

  ListSizes sizes_;  ///< What the force kernel has room for.
  int fullest_cell_ = 0;
  int edition_ = 0;
  bool is_half_ = !build::has_gpu && Job::host_threads() == 1 && !system_.pair.is_embedded_atom();
  Workspace<double> reactions_{runtime_, "reactions"};
  Workspace<CompactAtom> compact_atoms_{runtime_, "compact atoms"};
  Workspace<Range> neighborhoods_{runtime_, "neighborhoods"};
  Workspace<Image> images_{runtime_, "neighbor images"};
  Workspace<NeighborPack> packs_{runtime_, "neighbors"};
  Workspace<int> counts_{runtime_, "neighbor counts"};
  Workspace<ImagePack> image_packs_{runtime_, "global list"};
  Workspace<LongEntry> entries_{runtime_, "long list"};
  Workspace<std::uint8_t> types_{runtime_, "types"};
  Workspace<int> quad_order_{runtime_, "order of quads"};
  Workspace<Candidate> candidates_{runtime_, "candidates"};
  Workspace<Quad> quads_{runtime_, "quads"};
  Workspace<QuadEntry> quad_entries_{runtime_, "quad list"};
};

}  // namespace runnel::md::internal
