#include "runnel/md/neighbors/neighbors.hpp"

#include "runnel/md/neighbors/global_list.hpp"

namespace runnel::md::internal {
namespace {

/// Larger tiles stage fewer halo atoms for each of their own, but there must be enough to go round.
std::vector<Int3> usable_tile_shapes(const Decomposition& domains, int ranks, int multiprocessors) {
  if (domains.reach().volume() > 1) return {};
  const int cells_per_multiprocessor = domains.cells().volume() / ranks / multiprocessors;
  std::vector<Int3> shapes{{1, 1, 1}, {2, 2, 1}};
  if (cells_per_multiprocessor >= 12) shapes.push_back({2, 2, 2});
  if (cells_per_multiprocessor >= 400) shapes.push_back({3, 3, 3});
  return shapes;
}

Index with_margin(double neighbors) {
  return round_up<Index>(static_cast<Index>(1.2 * neighbors) + 8, neighbors_per_pack);
}

}  // namespace

Neighbors::Neighbors(const ProcessGrid& ranks, DeviceLane lane, const System& system,
                     const Decomposition& domains, Halo& halo, std::size_t shared_bytes_cap)
    : ranks_(ranks),
      lane_(std::move(lane)),
      system_(system),
      domains_(domains),
      halo_(halo),
      room_(with_margin(system.mean_neighbors(system.atoms.size()))) {
  const backend::DeviceLimits limits = backend::device_limits();
  shared_bytes_ = smaller(limits.shared_bytes_per_block, shared_bytes_cap);
  if (runtime_.options().kernels == Kernels::tuned) {
    // Ranks with different cards must still try the same shapes.
    const double multiprocessors = ranks.reduce(limits.multiprocessors, Reduction::max);
    tile_shapes_ = usable_tile_shapes(domains, ranks.ranks(), static_cast<int>(multiprocessors));
  }
  lay_out_cells();
}

void Neighbors::lay_out_cells() {
  const CellGrid grid(system_, domains_,
                      tile_shapes_.empty() ? Int3{2, 2, 2} : tile_shapes_.back());
  layout_.emplace(runtime_, lane_, grid, domains_);
}

void Neighbors::rebuild(Particles& particles, Particles& spare, StatusBuffer& status, int step) {
  tiles_.reset();
  global_ = {};
  const Index staying = migration_.migrate(layout_->grid, particles, status, step);
  counts_ = room_for_counts_.vector(staying);
  while (true) {
    cells_.sort(lane_, *layout_, particles, staying, spare, status.on_device(), step);
    std::swap(particles, spare);
    halo_.connect(lane_, *layout_, cells_.slot_starts(), particles);
    if (tile_shapes_.empty()) return list_globally(particles, status);
    if (list_over_tiles(particles, status)) return;
    tile_shapes_.pop_back();
    lay_out_cells();
  }
}

bool Neighbors::list_over_tiles(const Particles& particles, StatusBuffer& status) {
  const CellGrid& grid = layout_->grid;
  const auto atoms = cells_.sorted_atoms(*layout_, particles);
  TileList list;
  list.neighborhood_starts = room_for_halo_starts_.vector(
      Index{grid.tiles.volume()} * neighborhood_shape(grid).volume() + 1);
  lane_.submit("measure halos", measure_neighborhoods, atoms, out(list.neighborhood_starts),
               inout(status.on_device()));
  list.sizes = status.read().sizes;
  // Other tiles mean another sort, and so other ghosts for the peers.
  const bool fits =
      neighborhood_fits(grid, list.sizes.largest_neighborhood, system_.pair, shared_bytes_);
  if (ranks_.reduce(fits ? 1 : 0, Reduction::min) == 0) return false;

  list.halos = room_for_images_.vector(list.sizes.neighborhood_atoms);
  do {
    list.packs = {};
    list.packs = room_for_packs_.matrix(particles.own, room_ / neighbors_per_pack);
    lane_.submit("list neighbors", build_tile_list, atoms,
                 bundle<TileListViews<Writable>>(in(list.neighborhood_starts), out(list.halos),
                                                 out(list.packs), out(counts_)),
                 list.sizes, inout(status.on_device()));
  } while (!had_room(status));
  tiles_ = list;
  return true;
}

void Neighbors::list_globally(const Particles& particles, StatusBuffer& status) {
  status.read();  // Lost atoms would be everyone's neighbours.
  room_for_packs_.release();
  do {
    global_ = {};
    global_ = room_for_images_.matrix(particles.own, room_);
    lane_.submit("list neighbors", build_global_list, cells_.sorted_atoms(*layout_, particles),
                 out(global_), out(counts_), inout(status.on_device()));
  } while (!had_room(status));
}

bool Neighbors::had_room(StatusBuffer& status) {
  const int longest = status.read().sizes.longest_list;
  if (longest <= room_) return true;
  room_ = with_margin(longest);
  return false;
}

}  // namespace runnel::md::internal
