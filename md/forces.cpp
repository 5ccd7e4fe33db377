#include "md/forces.hpp"

namespace runnel::md {
namespace {

using backend::Block;

template <bool Tallies>
KOKKOS_INLINE_FUNCTION void add_pair(ForceSum& sum, Vec3 apart, double distance2, PairTerm term) {
  sum.force = sum.force + apart * term.force_over_distance;
  if constexpr (Tallies) {
    sum.energy += term.energy;
    sum.virial += distance2 * term.force_over_distance;
  }
}

/// Gathering positions from the cache is what limits a plain force loop. Here a block loads its
/// tile's halo once, and gathers from shared memory.
template <class Pair, bool Tallies>
struct TileKernel {
  static constexpr int max_threads = most_threads_per_tile;
  static constexpr int min_blocks = Tallies ? 1 : 2;

  Pair pair;
  Tiles tiles;
  Verlet verlet;
  int lanes;  ///< Threads for each atom, a power of two. Small systems need them to fill the card.

  RUNNEL_DEVICE void operator()(Block block) const {
    const auto tile = static_cast<int>(block.index());
    const int first_atom = tiles.slot_starts(tile * tiles.grid.tile.volume());
    const int end_atom = tiles.slot_starts((tile + 1) * tiles.grid.tile.volume());
    if (first_atom == end_atom) return;

    auto* halo = block.shared<Vec3>();
    auto* halo_types = reinterpret_cast<std::uint8_t*>(halo + 1 + tiles.sizes.largest_halo);
    stage_halo(block, tile, halo, halo_types);
    block.barrier();

    const int lane = block.thread() & (lanes - 1);
    for (int first = first_atom; first < end_atom; first += block.threads() / lanes) {
      const int atom = first + block.thread() / lanes;
      const bool present = atom < end_atom;
      const Vec3 position = present ? load(verlet.positions, atom) : Vec3{};
      const int type = present && Pair::uses_types ? verlet.types(atom) : 0;
      ForceSum sum;
      if (present) sum = sum_pairs(atom, lane, position, type, halo, halo_types);
      for (int distance = 1; distance < lanes; distance *= 2) add_partner(sum, distance);
      if (present && lane == 0) verlet.advance<Tallies>(atom, type, position, sum);
    }
  }

  RUNNEL_DEVICE void stage_halo(Block block, int tile, Vec3* halo, std::uint8_t* halo_types) const {
    constexpr int in_flight = 4;
    const Index cells = halo_shape(tiles.grid).volume();
    const Index start = tiles.list.halo_starts(tile * cells);
    const auto count = static_cast<int>(tiles.list.halo_starts((tile + 1) * cells) - start);
    for (int first = block.thread(); first < count; first += in_flight * block.threads()) {
      Image images[in_flight];
      Vec3 positions[in_flight];
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        images[k] = tiles.list.halos(start + smaller(first + k * block.threads(), count - 1));
      }
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k)
        positions[k] = images[k].position(verlet.positions, verlet.box);
      RUNNEL_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        const int place = 1 + first + k * block.threads();
        if (place > count) break;
        halo[place] = positions[k];
        if constexpr (Pair::uses_types) halo_types[place] = images[k].type;
      }
    }
    if (block.thread() == 0) {
      constexpr double far_away = 1e25;
      halo[0] = {far_away, 0, 0};
      halo_types[0] = 0;
    }
  }

  RUNNEL_DEVICE ForceSum sum_pairs(int atom, int lane, Vec3 position, int type, const Vec3* halo,
                                   const std::uint8_t* halo_types) const {
    const int count = tiles.list.pack_counts(atom);
    const NeighborPack* packs = &tiles.list.packs(atom, 0);
    const std::size_t stride = tiles.list.packs.stride_1();
    ForceSum sum;
    NeighborPack next = lane < count ? packs[lane * stride] : 0;
    for (int index = lane; index < count; index += lanes) {
      const NeighborPack pack = next;
      if (index + lanes < count) next = packs[(index + lanes) * stride];
      RUNNEL_UNROLL
      for (int k = 0; k < neighbors_per_pack; ++k) {
        const int place = static_cast<std::uint16_t>(pack >> (k * place_bits));
        const Vec3 apart = position - halo[place];
        const double distance2 = apart.squared();
        add_pair<Tallies>(sum, apart, distance2,
                          pair(distance2, type, Pair::uses_types ? halo_types[place] : 0));
      }
    }
    return sum;
  }

  static RUNNEL_DEVICE void add_partner(ForceSum& sum, int distance) {
    const auto add = [&](double& value) { value += Block::from_partner(value, distance); };
    add(sum.force.x);
    add(sum.force.y);
    add(sum.force.z);
    if constexpr (Tallies) {
      add(sum.energy);
      add(sum.virial);
    }
  }
};

int lanes_per_atom(const DeviceContext& device, Index atoms) {
  if (!build::has_gpu) return 1;
  const Index atoms_per_multiprocessor = atoms / device.limits().multiprocessors;
  return atoms_per_multiprocessor < 64 ? 4 : atoms_per_multiprocessor < 128 ? 2 : 1;
}

}  // namespace

template <class Pair>
void step_over_tiles(DeviceContext& device, Pair pair, Tiles tiles, Verlet verlet) {
  const int lanes = lanes_per_atom(device, rows_of(verlet.ids));
  const backend::Grid grid{tiles.grid.tiles.volume(),
                           threads_for_tile(tiles.sizes.largest_tile * lanes),
                           shared_bytes_for_halo(tiles.grid, tiles.sizes.largest_halo)};
  if (verlet.stage.tallies) {
    device.launch("tile forces and tallies", grid,
                  TileKernel<Pair, true>{pair, tiles, verlet, lanes});
  } else {
    device.launch("tile forces", grid, TileKernel<Pair, false>{pair, tiles, verlet, lanes});
  }
}

template <class Pair>
void step_over_global_list(DeviceContext& device, Pair pair, MatrixView<const Image> neighbors,
                           VectorView<const int> counts, Verlet verlet) {
  device.for_each(
      "global forces", rows_of(counts), KOKKOS_LAMBDA(Index i) {
        const auto atom = static_cast<int>(i);
        const Vec3 position = load(verlet.positions, atom);
        const int type = verlet.types(atom);
        ForceSum sum;
        for (int k = 0; k < counts(atom); ++k) {
          const Image other = neighbors(atom, k);
          const Vec3 apart = position - other.position(verlet.positions, verlet.box);
          add_pair<true>(sum, apart, apart.squared(), pair(apart.squared(), type, other.type));
        }
        verlet.stage.tallies ? verlet.advance<true>(atom, type, position, sum)
                             : verlet.advance<false>(atom, type, position, sum);
      });
}

template void step_over_tiles(DeviceContext&, LjCutOneType, Tiles, Verlet);
template void step_over_tiles(DeviceContext&, LjCut, Tiles, Verlet);
template void step_over_global_list(DeviceContext&, LjCutOneType, MatrixView<const Image>,
                                    VectorView<const int>, Verlet);
template void step_over_global_list(DeviceContext&, LjCut, MatrixView<const Image>,
                                    VectorView<const int>, Verlet);

void sum_tallies(DeviceContext& device, MatrixView<const double> tallies,
                 MatrixView<double> partial_sums) {
  const Index parts = rows_of(partial_sums);
  Kokkos::parallel_for(
      "sum tallies", device.teams(parts * columns_of(tallies), 256),
      KOKKOS_LAMBDA(const Team& team) {
        const Index part = team.league_rank() % parts;
        const Index column = team.league_rank() / parts;
        const Index atoms = rows_of(tallies);
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, atoms * part / parts, atoms * (part + 1) / parts),
            [&](Index atom, double& sum) { sum += tallies(atom, column); }, total);
        if (team.team_rank() == 0) partial_sums(part, column) = total;
      });
}

}  // namespace runnel::md
