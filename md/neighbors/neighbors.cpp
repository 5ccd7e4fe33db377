#include "runnel/md/neighbors/neighbors.hpp"

#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {
namespace {

/// Larger tiles stage fewer outside atoms for each of their own, but there must be enough to go
/// round.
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
                     const Decomposition& domains, const Exclusions& exclusions, Halo& halo,
                     StatusBuffer& status, ListOptions options)
    : ranks_(ranks),
      lane_(std::move(lane)),
      system_(system),
      domains_(domains),
      exclusions_(exclusions),
      halo_(halo),
      status_(status),
      uses_quads_(options.uses_quads),
      room_(with_margin(system.mean_neighbors(system.atom_count()))) {
  const backend::DeviceLimits limits = backend::device_limits();
  shared_bytes_ = smaller(limits.shared_bytes_per_block, options.shared_bytes_cap);
  if (runtime_.options().kernels == Kernels::tuned && exclusions.empty()) {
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
  sizes_ = {};
}

void Neighbors::rebuild(Particles& particles, Particles& spare, ListStep step) {
  layout_->grid.fit(system_.periodic_box());
  const Index staying = migration_.migrate(*layout_, particles, status_, step.step);
  if (!step.is_on_trust) ++edition_;
  while (true) {
    const CellOrder order = has_tiles() ? CellOrder::by_id : CellOrder::by_height;
    cells_.sort(lane_, *layout_, order, particles, staying, spare, status_.on_device(), step);
    std::swap(particles, spare);
    halo_.exchange_ghosts(lane_, *layout_, cells_.slot_starts(), particles);
    if (!has_tiles()) return list_globally(particles, step.is_on_trust);
    if (step.is_on_trust) return build_over_tiles(particles, sizes_);
    if (list_over_tiles(particles)) return;
    tile_shapes_.pop_back();
    lay_out_cells();
  }
}

void Neighbors::take_sizes(const ListSizes& measured) {
  fullest_cell_ = measured.fullest_cell;
  // Room is kept until it is tight or loose, since a change costs the recorded steps.
  const auto suits = [](Index room, Index need) { return need <= room && 4 * room <= 5 * need; };
  if (!has_tiles() || (suits(sizes_.largest_tile, measured.largest_tile) &&
                       suits(sizes_.largest_neighborhood, measured.largest_neighborhood))) {
    return;
  }
  ++edition_;
  find_room_for_tiles(measured);
  images_.resize(static_cast<Index>(sizes_.neighborhood_atoms));
}

bool Neighbors::fits_shared_memory(const ListSizes& sizes) const {
  return neighborhood_fits(layout_->grid, sizes.largest_neighborhood, system_.pair, shared_bytes_);
}

ListSizes Neighbors::roomier(const ListSizes& sizes) const {
  ListSizes room = sizes;
  room.neighborhood_atoms += sizes.neighborhood_atoms / 16;
  room.largest_neighborhood += sizes.largest_neighborhood / 12;
  if (!fits_shared_memory(room)) room.largest_neighborhood = sizes.largest_neighborhood;
  return room;
}

bool Neighbors::find_room_for_tiles(const ListSizes& measured) {
  if (!fits_shared_memory(measured)) return false;
  sizes_ = measured;
  if (ranks_.ranks() == 1 && system_.atom_count() <= most_atoms_on_trust) {
    sizes_ = roomier(measured);
    sizes_.largest_tile += measured.largest_tile / 16;
  }
  return true;
}

/// Tries a little more room than the last list needed. The first build has none, and only measures.
bool Neighbors::list_over_tiles(const Particles& particles) {
  bool fits = true;
  for (bool had_room = false; fits && !had_room;) {
    const ListSizes room = roomier(sizes_);
    images_.resize(static_cast<Index>(room.neighborhood_atoms));
    build_over_tiles(particles, room);
    const ListSizes measured = status_.read().sizes;
    fits = find_room_for_tiles(measured);
    had_room = lists_had_room(measured) && measured.neighborhood_atoms <= room.neighborhood_atoms &&
               measured.largest_neighborhood <= room.largest_neighborhood;
    if (!had_room) status_.release_images();
  }
  // All ranks must agree, since smaller tiles mean another sort and another exchange of ghosts.
  return ranks_.reduce(fits ? 1 : 0, Reduction::min) == 1;
}

void Neighbors::build_over_tiles(const Particles& particles, const ListSizes& room) {
  const Index packs = room.largest_tile > 0 ? room_ / neighbors_per_pack : 0;
  lane_.submit("list neighbors", build_tile_list, cells_.sorted_atoms(*layout_, particles),
               bundle<TileListViews<Writable>>(
                   out(neighborhoods_.resize(layout_->grid.tiles.volume())), out(images_.vector()),
                   out(packs_.resize(particles.own, packs)), out(counts_.resize(particles.own))),
               room, inout(status_.on_device()));
}

void Neighbors::list_globally(const Particles& particles, bool on_trust) {
  packs_.release();
  images_.release();
  do {
    const bool was_long = std::exchange(is_long_, suits_a_long_list(particles));
    if (is_long_ != was_long) ++edition_;
    if (is_long_) image_packs_.release();
    if (has_quad_list()) {
      build_over_quads(particles);
    } else if (is_long_) {
      build_long(particles);
    } else {
      build_portably(particles);
    }
  } while (!on_trust && !lists_had_room(status_.read().sizes));
}

bool Neighbors::suits_a_long_list(const Particles& particles) const {
  constexpr Index shortest = Index{3} * 32;
  if (runtime_.options().kernels != Kernels::tuned || domains_.reach().volume() > 1 ||
      room_ < shortest)
    return false;
  return uses_quads_ ? rounding_in_search(layout_->grid) < range() / 10
                     : particles.all_rows().size() <= LongEntry::most_rows;
}

void Neighbors::build_over_quads(const Particles& particles) {
  // Few pairs close in by more than this share of the skin while a list lasts.
  constexpr double near_share = 0.2;
  const auto atoms = cells_.sorted_atoms(*layout_, particles);
  const Vector<Quad> quads = quads_.resize(quads_for(particles.own, layout_->grid));
  lane_.fill(quads, Quad{});
  lane_.submit("form quads", form_quads, atoms, out(quad_order_.resize(particles.own)),
               inout(quads));
  lane_.submit(
      "list neighbors", build_quad_list, atoms, exclusions_.views(),
      longest_cutoff_ + near_share * system_.neighbor.skin,
      out(candidates_.resize(particles.all_rows().size())),
      bundle<QuadListViews<Writable>>(in(quads), out(quad_entries_.resize(room_, quads.size())),
                                      out(counts_.resize(quads.size()))),
      inout(status_.on_device()));
  compact_atoms_.resize(system_.precision == ForcePrecision::mixed ? particles.all_rows().size()
                                                                   : 0);
}

void Neighbors::build_long(const Particles& particles) {
  lane_.submit("list neighbors", build_long_list, cells_.sorted_atoms(*layout_, particles),
               exclusions_.views(),
               bundle<LongListViews<Writable>>(
                   out(entries_.resize(room_, particles.own)), out(counts_.resize(particles.own)),
                   out(types_.resize(particles.all_rows().size())), is_half_),
               inout(status_.on_device()));
  const auto reactions = reactions_.resize(is_half_ ? (3 + pair_tallies) * particles.own : 0);
  if (is_half_) lane_.fill(reactions, 0);
}

void Neighbors::build_portably(const Particles& particles) {
  const int members = members_for_lists_of(room_);
  const auto packs = image_packs_.resize(particles.own * members,
                                         ceil_div<Index>(room_, Index{members} * ImagePack::size));
  lane_.submit(
      "list neighbors", build_global_list, cells_.sorted_atoms(*layout_, particles),
      exclusions_.views(),
      bundle<GlobalListViews<Writable>>(out(packs), out(counts_.resize(particles.own)), members),
      inout(status_.on_device()));
}

bool Neighbors::lists_had_room(const ListSizes& measured) {
  fullest_cell_ = measured.fullest_cell;
  if (measured.longest_list <= room_) return true;
  room_ = with_margin(measured.longest_list);
  return false;
}

}  // namespace runnel::md::internal
