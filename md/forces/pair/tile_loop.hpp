// The loop over pairs for neighbors/tile_list.hpp.
#pragma once

#include "runnel/md/forces/pair/loop_atoms.hpp"
#include "runnel/md/neighbors/neighbors.hpp"

namespace runnel::md::internal {

/// Gathering positions from the cache is what limits a plain force loop. Here a block loads its
/// tile's neighbourhood once, and gathers from shared memory.
template <class Loop>
struct TileKernel {
  using Block = backend::Block;
  using Real = typename Loop::Real;
  using Sums = double[Loop::sums];
  static constexpr int max_threads = most_threads_per_tile;
  static constexpr int min_blocks = Loop::sums > 3 ? 1 : 2;

  Loop loop;
  LoopAtoms atoms;
  Tiles tiles;
  /// A power of two. A small system needs several to fill the card.
  int threads_per_atom;

  /// Atoms are staged in pairs of values, since wide gathers meet fewer bank conflicts for their
  /// bytes.
  struct Staged {
    struct alignas(16) XY {
      double x;
      double y;
    };
    struct alignas(Loop::uses_scalars ? 16 : 8) Rest {
      double z_and_scalar[Loop::uses_scalars ? 2 : 1];
    };
    XY* xy;
    Rest* rest;
    std::uint8_t* types;

    RUNNEL_DEVICE void put(int place, Vec3 position, Site<Real> site) const {
      xy[place] = {position.x, position.y};
      Rest own{{position.z}};
      if constexpr (Loop::uses_scalars) own.z_and_scalar[1] = site.scalar;
      rest[place] = own;
      if constexpr (Loop::uses_types) types[place] = site.type;
    }

    RUNNEL_DEVICE Vec3 get(int place, Site<Real>& site) const {
      const XY first = xy[place];
      const Rest second = rest[place];
      site = {Loop::uses_types ? types[place] : 0,
              Real(Loop::uses_scalars ? second.z_and_scalar[Loop::uses_scalars] : 0)};
      return {first.x, first.y, second.z_and_scalar[0]};
    }
  };

  RUNNEL_DEVICE void operator()(Block block) const {
    const bool is_held_back = atoms.is_held_back();  // Its load then overlaps the next ones.
    const auto chosen = static_cast<int>(tiles.chosen.begin + block.index());
    const int tile = rows_of(tiles.order) > 0 ? tiles.order(chosen) : chosen;
    const int first_atom = tiles.slot_starts(tile * tiles.cells_in_tile);
    const int end_atom = tiles.slot_starts((tile + 1) * tiles.cells_in_tile);
    if (first_atom == end_atom || is_held_back) return;
    const Staged neighborhood = stage_neighborhood(block, tile);
    block.barrier();

    const int member = block.thread() & (threads_per_atom - 1);
    for (int first = first_atom; first < end_atom; first += block.threads() / threads_per_atom) {
      const int atom = first + block.thread() / threads_per_atom;
      const bool present = atom < end_atom;
      const Vec3 position = present ? load(atoms.positions, atom) : Vec3{};
      const Site<Real> own = present ? atoms.site<Loop>(atom) : Site<Real>{};
      Sums sums = {};
      if constexpr (backend::has_groups) {
        if (present) sum_pairs(atom, member, position, own, neighborhood, sums);
      } else {
        sum_close_pairs(atom, position, own, neighborhood, sums);
      }
      for (int distance = 1; distance < threads_per_atom; distance *= 2) {
        RUNNEL_UNROLL
        for (int i = 0; i < Loop::sums; ++i) sums[i] += Block::from_partner(sums[i], distance);
      }
      if (present && member == 0) loop.finish(atom, own, position, sums);
    }
  }

  RUNNEL_DEVICE Staged stage_neighborhood(Block block, int tile) const {
    const int room = 1 + tiles.sizes.largest_neighborhood;
    Staged neighborhood{block.shared<typename Staged::XY>(), nullptr, nullptr};
    neighborhood.rest = reinterpret_cast<typename Staged::Rest*>(neighborhood.xy + room);
    neighborhood.types = reinterpret_cast<std::uint8_t*>(neighborhood.rest + room);

    const Vec3 box = atoms.box(0).lengths;
    constexpr int in_flight = backend::has_groups ? 4 : 1;
    const Index start = tiles.list.neighborhoods(tile).begin;
    const auto count = static_cast<int>(tiles.list.neighborhoods(tile).end - start);
    for (int first = block.thread(); first < count; first += in_flight * block.threads()) {
      Image images[in_flight];
      Vec3 positions[in_flight];
      Site<Real> sites[in_flight];
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        images[k] = tiles.list.images(start + smaller(first + k * block.threads(), count - 1));
      }
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        positions[k] = images[k].position(atoms.positions, box);
        sites[k] = {images[k].type, atoms.scalar<Loop>(images[k].atom)};
      }
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        const int place = 1 + first + k * block.threads();
        if (place <= count) neighborhood.put(place, positions[k], sites[k]);
      }
    }
    if (block.thread() == 0) neighborhood.put(0, {far_away, 0, 0}, {});
    return neighborhood;
  }

  static RUNNEL_DEVICE int place_in(NeighborPack pack, int k) {
    return static_cast<std::uint16_t>(pack >> (k * place_bits));
  }

  RUNNEL_DEVICE void sum_pairs(int atom, int member, Vec3 position, Site<Real> own,
                               const Staged& neighborhood, Sums& sums) const {
    const int count = tiles.list.pack_counts(atom);
    const NeighborPack* packs = &tiles.list.packs(Index{atom}, 0);
    const std::size_t stride = tiles.list.packs.stride(1);
    Real part[Loop::sums] = {};
    NeighborPack next = member < count ? packs[member * stride] : 0;
    for (int index = member; index < count; index += threads_per_atom) {
      const NeighborPack pack = next;
      if (index + threads_per_atom < count) next = packs[(index + threads_per_atom) * stride];
      RUNNEL_UNROLL
      for (int k = 0; k < neighbors_per_pack; ++k) {
        Site<Real> other{};
        const Vec3 apart = position - neighborhood.get(place_in(pack, k), other);
        add_pair(loop, part, triple_cast<Real>(apart), own, other);
      }
    }
    RUNNEL_UNROLL
    for (int i = 0; i < Loop::sums; ++i) sums[i] = part[i];
  }

  /// A CPU first lists the pairs that are within the cutoff.
  RUNNEL_DEVICE void sum_close_pairs(int atom, Vec3 position, Site<Real> own,
                                     const Staged& neighborhood, Sums& sums) const {
    const int count = tiles.list.pack_counts(atom);
    for (int index = 0; index < count;) {
      PairBatch<Loop> batch;
      for (; index < count && batch.room() >= neighbors_per_pack; ++index) {
        const NeighborPack pack = tiles.list.packs(Index{atom}, index);
        for (int k = 0; k < neighbors_per_pack; ++k) {
          Site<Real> other{};
          const Vec3 apart = position - neighborhood.get(place_in(pack, k), other);
          batch.offer(triple_cast<Real>(apart), place_in(pack, k), atoms.longest_cutoff2);
        }
      }
      batch.add_to(sums, loop, own, [&](unsigned place) {
        Site<Real> other{};
        neighborhood.get(static_cast<int>(place), other);
        return other;
      });
    }
  }
};

template <class Loop>
void loop_over_tiles(DeviceContext& device, Loop loop, LoopAtoms atoms, Tiles tiles) {
  const Index atoms_per_multiprocessor =
      rows_of(tiles.list.pack_counts) / device.limits().multiprocessors;
  const int threads_per_atom = !backend::has_groups || atoms_per_multiprocessor >= 256 ? 1
                               : atoms_per_multiprocessor >= 64                        ? 2
                                                                                       : 4;
  device.launch("tile pairs",
                {tiles.chosen.size(), threads_for_tile(tiles.sizes.largest_tile * threads_per_atom),
                 (1 + tiles.sizes.largest_neighborhood) * staged_bytes(Loop::uses_scalars)},
                TileKernel<Loop>{loop, atoms, tiles, threads_per_atom});
}

}  // namespace runnel::md::internal
