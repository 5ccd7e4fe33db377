#include "runnel/md/neighbors/tile_list.hpp"

#include <cmath>

namespace runnel::md::internal {
namespace {

using backend::Block;

constexpr int candidates_per_mask = 32;

struct alignas(16) Staged {
  float x;
  float y;
  float z;
};

/// The cell at that place of a tile's halo. A tile at a far face has fewer: the rest get slot -1.
KOKKOS_INLINE_FUNCTION CellLink halo_cell(const SortedAtoms& atoms, int tile, int place) {
  const CellGrid& grid = atoms.grid;
  const Int3 cell = grid.corner_of_tile(tile) + halo_shape(grid).place_of(place) - Int3{1, 1, 1};
  return grid.surroundings().contains(cell + grid.reach) ? atoms.links(grid.link_index(cell))
                                                         : CellLink{-1, {}};
}

/// Distances are tested in single precision, from the tile's centre, against a range widened by
/// the rounding error. A list may so hold a pair too many, and the forces test it again exactly.
struct BuildKernel {
  [[maybe_unused]] static constexpr int max_threads = most_threads_per_tile;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  SortedAtoms atoms;
  TileListViews<Writable> list;
  VectorView<Signals> signals;
  int staged_room;
  float range_squared;

  RUNNEL_DEVICE void operator()(Block block) const {
    const CellGrid& grid = atoms.grid;
    const auto tile = static_cast<int>(block.index());
    const int first_atom = atoms.slot_starts(tile * grid.tile.volume());
    const int end_atom = atoms.slot_starts((tile + 1) * grid.tile.volume());
    if (first_atom == end_atom) return;

    auto* staged = block.shared<Staged>();
    auto* cell_starts = reinterpret_cast<int*>(staged + staged_room);
    stage_halo(block, tile, staged, cell_starts);
    block.barrier();

    int longest = 0;
    for (int atom = first_atom + block.thread(); atom < end_atom; atom += block.threads()) {
      longest = larger(longest, list_neighbors(atom, staged, cell_starts));
    }
    longest = static_cast<int>(block.group_max(longest));
    if (block.thread() % backend::group_size == 0) raise_to(signals(0).sizes.longest_list, longest);
  }

  RUNNEL_DEVICE void stage_halo(Block block, int tile, Staged* staged, int* cell_starts) const {
    const CellGrid& grid = atoms.grid;
    const int cells = halo_shape(grid).volume();
    const Index* starts = &list.halo_starts(Index{tile} * cells);
    const Int3 corner = grid.own.first + grid.corner_of_tile(tile);
    const Vec3 centre = grid.low + Vec3{(corner.x + 0.5 * grid.tile.x) * grid.side.x,
                                        (corner.y + 0.5 * grid.tile.y) * grid.side.y,
                                        (corner.z + 0.5 * grid.tile.z) * grid.side.z};
    for (int cell = block.thread(); cell <= cells; cell += block.threads()) {
      cell_starts[cell] = 1 + static_cast<int>(starts[cell] - starts[0]);
    }

    // A few threads share each cell: fewer than a cell's atoms, so that none is idle.
    constexpr int lanes = smaller(4, backend::group_size);
    for (int cell = block.thread() / lanes; cell < cells; cell += block.threads() / lanes) {
      const CellLink source = halo_cell(atoms, tile, cell);
      if (source.slot < 0) continue;
      const int first = atoms.slot_starts(source.slot);
      const Index start = starts[cell];
      const auto count = static_cast<int>(starts[cell + 1] - start);
      for (int i = block.thread() % lanes; i < count; i += lanes) {
        const Image image = source.image_of(first + i, atoms.tags(first + i).type);
        const Vec3 x = image.position(atoms.positions, grid.box) - centre;
        list.halos(start + i) = image;
        staged[1 + start - starts[0] + i] = {static_cast<float>(x.x), static_cast<float>(x.y),
                                             static_cast<float>(x.z)};
      }
    }
  }

  /// Returns the length of the atom's list.
  RUNNEL_DEVICE int list_neighbors(int atom, const Staged* staged, const int* cell_starts) const {
    const CellGrid& grid = atoms.grid;
    const Int3 halo = halo_shape(grid);
    const int slot = atoms.slots(atom);
    const Int3 cell = grid.tile.place_of(slot % grid.tile.volume());
    const int self =
        cell_starts[halo.index_of(cell + Int3{1, 1, 1})] + atom - atoms.slot_starts(slot);
    const Staged own = staged[self];
    const int room = list.packs.extent_int(1) * neighbors_per_pack;

    int length = 0;
    NeighborPack pack = 0;
    NeighborPack* next_pack = &list.packs(atom, 0);
    const auto append = [&](int place) {
      pack = pack >> place_bits | static_cast<NeighborPack>(place) << (64 - place_bits);
      if (++length % neighbors_per_pack != 0 || length > room) return;
      *next_pack = pack;
      next_pack += list.packs.stride(1);
    };

    // The 27 cells are 9 contiguous runs. Testing a mask's worth at once keeps threads in step.
    for (int run = 0; run < 9; ++run) {
      const int* starts = cell_starts + halo.index_of(cell + Int3{0, run % 3, run / 3});
      for (int first = starts[0]; first < starts[3]; first += candidates_per_mask) {
        std::uint32_t mask = within_range(own, staged + first, starts[3] - first);
        if (self >= first && self < first + candidates_per_mask) mask &= ~(1U << (self - first));
        for (; mask != 0; mask &= mask - 1) append(first + backend::lowest_bit(mask));
      }
    }
    const int neighbors = length;
    while (length % neighbors_per_pack != 0) append(0);
    list.pack_counts(atom) = length / neighbors_per_pack;
    return neighbors;
  }

  /// It reads a whole mask's worth even past `count`, for which `staged` has room.
  RUNNEL_DEVICE std::uint32_t within_range(Staged own, const Staged* candidates, int count) const {
    constexpr int chunk = 8;
    std::uint32_t mask = 0;
    RUNNEL_UNROLL
    for (int first = 0; first < candidates_per_mask; first += chunk) {
      if (first >= count) break;
      RUNNEL_UNROLL
      RUNNEL_VECTORIZE
      for (int i = first; i < first + chunk; ++i) {
        const Staged other = candidates[i];
        const float dx = own.x - other.x;
        const float dy = own.y - other.y;
        const float dz = own.z - other.z;
        mask |= (dx * dx + dy * dy + dz * dz <= range_squared ? 1U : 0U) << i;
      }
    }
    return count < candidates_per_mask ? mask & ((1U << count) - 1) : mask;
  }
};

int staged_room_for(int halo_atoms) { return 1 + halo_atoms + candidates_per_mask; }

std::size_t build_bytes(const CellGrid& grid, int halo_atoms) {
  return staged_room_for(halo_atoms) * sizeof(Staged) +
         (halo_shape(grid).volume() + 1) * sizeof(int);
}

}  // namespace

bool halo_fits(const CellGrid& grid, int halo_atoms, const PairSettings& pair,
               std::size_t shared_bytes) {
  const bool with_scalar = pair.uses_charges() || pair.is_embedded_atom();
  const std::size_t for_forces = (1 + halo_atoms) * staged_bytes(with_scalar);
  return halo_atoms < most_places &&
         larger(build_bytes(grid, halo_atoms), for_forces) <= shared_bytes;
}

int threads_for_tile(int work) {
  if (!build::has_gpu || work == 0) return backend::group_size;
  return round_up(ceil_div(work, ceil_div(work, +most_threads_per_tile)), +backend::group_size);
}

void measure_halos(DeviceContext& device, SortedAtoms atoms, VectorView<Index> halo_starts,
                   VectorView<Signals> signals) {
  const CellGrid grid = atoms.grid;
  const VectorView<const int> starts = atoms.slot_starts;
  const int cells = halo_shape(grid).volume();
  const auto atoms_in_tile = KOKKOS_LAMBDA(int tile) {
    return starts((tile + 1) * grid.tile.volume()) - starts(tile * grid.tile.volume());
  };
  device.for_each(
      "count halo cells", rows_of(halo_starts) - 1, KOKKOS_LAMBDA(Index item) {
        const auto tile = static_cast<int>(item / cells);
        const int slot = halo_cell(atoms, tile, static_cast<int>(item % cells)).slot;
        halo_starts(item) =
            slot < 0 || atoms_in_tile(tile) == 0 ? 0 : starts(slot + 1) - starts(slot);
      });
  device.prefix_sums("halo starts", halo_starts, halo_starts);
  device.for_each(
      "measure halos", grid.tiles.volume(), KOKKOS_LAMBDA(Index tile) {
        const Index end = halo_starts((tile + 1) * cells);
        raise_to(signals(0).sizes.largest_halo,
                 static_cast<int>(smaller<Index>(end - halo_starts(tile * cells), 1 << 24)));
        raise_to(signals(0).sizes.largest_tile, atoms_in_tile(static_cast<int>(tile)));
        if (tile + 1 == grid.tiles.volume()) signals(0).sizes.halo_atoms = end;
      });
}

void build_tile_list(DeviceContext& device, SortedAtoms atoms, TileListViews<Writable> list,
                     ListSizes sizes, VectorView<Signals> signals) {
  const CellGrid& grid = atoms.grid;
  const Int3 halo = halo_shape(grid);
  const double extent =
      std::sqrt(Vec3{halo.x * grid.side.x, halo.y * grid.side.y, halo.z * grid.side.z}.squared());
  const double range = grid.range + 0x1p-24 * (extent + 4 * grid.range);
  device.launch("build tile list",
                {grid.tiles.volume(), threads_for_tile(sizes.largest_tile),
                 build_bytes(grid, sizes.largest_halo)},
                BuildKernel{atoms, list, signals, staged_room_for(sizes.largest_halo),
                            static_cast<float>(range * range)});
}

}  // namespace runnel::md::internal
