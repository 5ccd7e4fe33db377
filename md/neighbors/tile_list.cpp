#include "runnel/md/neighbors/tile_list.hpp"

#include <cmath>

namespace runnel::md::internal {
namespace {

using backend::Block;

constexpr int candidates_per_mask = 32;

KOKKOS_INLINE_FUNCTION Index staged_room_for(Index neighborhood_atoms) {
  return 1 + neighborhood_atoms + candidates_per_mask;
}

struct alignas(16) Staged {
  float x;
  float y;
  float z;
};

/// The cell at that place of a tile's neighbourhood. A tile at a far face has fewer: the rest get
/// slot -1.
KOKKOS_INLINE_FUNCTION CellLink neighborhood_cell(const SortedAtoms& atoms, int tile, int place) {
  const CellGrid& grid = atoms.grid;
  const Int3 cell =
      grid.corner_of_tile(tile) + neighborhood_shape(grid).place_of(place) - Int3{1, 1, 1};
  return grid.surroundings().contains(cell + grid.reach) ? atoms.links(grid.link_index(cell))
                                                         : CellLink{-1, {}};
}

/// Distances are tested in single precision, from the tile's first atom, against a range widened by
/// the rounding error. A list may so hold a pair too many, and the forces test it again exactly.
struct BuildKernel {
  [[maybe_unused]] static constexpr int max_threads = most_threads_per_tile;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  SortedAtoms atoms;
  TileListViews<Writable> list;
  VectorView<KernelStatus> status;
  Index staged_room;

  RUNNEL_DEVICE void operator()(Block block) const {
    const CellGrid& grid = atoms.grid;
    const auto tile = static_cast<int>(block.index());
    const int first_atom = atoms.slot_starts(tile * grid.tile.volume());
    const int end_atom = atoms.slot_starts((tile + 1) * grid.tile.volume());
    if (first_atom == end_atom) return;

    auto* staged = block.shared<Staged>();
    auto* images_start = reinterpret_cast<Index*>(staged + staged_room);
    auto* cell_starts = reinterpret_cast<int*>(images_start + 1);
    const int count = find_cell_starts(block, tile, cell_starts);
    if (block.thread() == 0) {
      *images_start = status(0).claim_images(count, end_atom - first_atom);
      list.neighborhoods(tile) = {*images_start, *images_start + count};
    }
    block.barrier();
    if (*images_start + count > rows_of(list.images) || staged_room_for(count) > staged_room)
      return status(0).lack_room();
    stage_neighborhood(block, tile, load(atoms.positions, first_atom), *images_start, staged,
                       cell_starts);
    block.barrier();

    int longest = 0;
    for (int atom = first_atom + block.thread(); atom < end_atom; atom += block.threads()) {
      longest = larger(longest, list_neighbors(atom, staged, cell_starts));
    }
    longest = static_cast<int>(block.group_max(longest));
    if (block.thread() % backend::group_size == 0)
      report_list(status(0), longest, columns_of(list.packs) * neighbors_per_pack);
  }

  /// Gives each cell its first place in the neighbourhood, and returns the number of atoms there.
  RUNNEL_DEVICE int find_cell_starts(Block block, int tile, int* starts) const {
    const int cells = neighborhood_shape(atoms.grid).volume();
    for (int cell = block.thread(); cell < cells; cell += block.threads()) {
      const int slot = neighborhood_cell(atoms, tile, cell).slot;
      const int count = slot < 0 ? 0 : atoms.slot_starts(slot + 1) - atoms.slot_starts(slot);
      starts[1 + cell] = smaller(count, +most_places);  // So the sum cannot overflow.
    }
    block.barrier();
    if (block.thread() < backend::group_size) sum_up(block.thread(), starts, cells);
    block.barrier();
    return starts[cells] - starts[0];
  }

  /// One group turns the counts after `starts[0]` into their running sums.
  static RUNNEL_DEVICE void sum_up(int member, int* starts, int cells) {
    int total = 1;
    if (member == 0) starts[0] = total;
    for (int cell = 1 + member; cell - member <= cells; cell += backend::group_size) {
      int in_group = cell <= cells ? starts[cell] : 0;
      int end = total + in_group;
      for (int distance = 1; distance < backend::group_size; distance *= 2) {
        const int others = Block::from_partner(in_group, distance);
        if ((member & distance) != 0) end += others;
        in_group += others;
      }
      if (cell <= cells) starts[cell] = end;
      total += in_group;
    }
  }

  RUNNEL_DEVICE void stage_neighborhood(Block block, int tile, Vec3 origin, Index images_start,
                                        Staged* staged, const int* cell_starts) const {
    const CellGrid& grid = atoms.grid;
    const int cells = neighborhood_shape(grid).volume();
    // A few threads share each cell: fewer than a cell's atoms, so that none is idle.
    constexpr int threads_per_cell = smaller(4, backend::group_size);
    for (int cell = block.thread() / threads_per_cell; cell < cells;
         cell += block.threads() / threads_per_cell) {
      const CellLink source = neighborhood_cell(atoms, tile, cell);
      if (source.slot < 0) continue;
      const int first = atoms.slot_starts(source.slot);
      const int start = cell_starts[cell];
      const int count = cell_starts[cell + 1] - start;
      for (int i = block.thread() % threads_per_cell; i < count; i += threads_per_cell) {
        const Image image = source.image_of(first + i, atoms.tags(first + i).type);
        const Vec3 x = image.position(atoms.positions, grid.box) - origin;
        list.images(images_start + start + i - 1) = image;
        staged[start + i] = {static_cast<float>(x.x), static_cast<float>(x.y),
                             static_cast<float>(x.z)};
      }
    }
  }

  /// Returns the length of the atom's list.
  RUNNEL_DEVICE int list_neighbors(int atom, const Staged* staged, const int* cell_starts) const {
    const CellGrid& grid = atoms.grid;
    const Int3 neighborhood = neighborhood_shape(grid);
    const int slot = atoms.slots(atom);
    const Int3 cell = grid.tile.place_of(slot % grid.tile.volume());
    const int self =
        cell_starts[neighborhood.index_of(cell + Int3{1, 1, 1})] + atom - atoms.slot_starts(slot);
    const Staged own = staged[self];
    const auto exact_range = static_cast<float>(grid.range);
    const float range =
        exact_range + 0x1p-23F * (fabsf(own.x) + fabsf(own.y) + fabsf(own.z) + 6 * exact_range);
    const int room = list.packs.extent_int(1) * neighbors_per_pack;

    int length = 0;
    NeighborPack pack = 0;
    NeighborPack* next_pack = &list.packs(Index{atom}, 0);
    const auto append = [&](int place) {
      pack = pack >> place_bits | static_cast<NeighborPack>(place) << (64 - place_bits);
      if (++length % neighbors_per_pack != 0 || length > room) return;
      *next_pack = pack;
      next_pack += list.packs.stride(1);
    };

    // The 27 cells are 9 contiguous runs. Testing a mask's worth at once keeps threads in step.
    for (int run = 0; run < 9; ++run) {
      const int* starts = cell_starts + neighborhood.index_of(cell + Int3{0, run % 3, run / 3});
      for (int first = starts[0]; first < starts[3]; first += candidates_per_mask) {
        std::uint32_t mask = within_range(own, range * range, staged + first, starts[3] - first);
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
  RUNNEL_DEVICE std::uint32_t within_range(Staged own, float range_squared,
                                           const Staged* candidates, int count) const {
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

std::size_t build_bytes(const CellGrid& grid, int neighborhood_atoms) {
  return staged_room_for(neighborhood_atoms) * sizeof(Staged) + sizeof(Index) +
         (neighborhood_shape(grid).volume() + 1) * sizeof(int);
}

}  // namespace

bool neighborhood_fits(const CellGrid& grid, int neighborhood_atoms, const PairSettings& pair,
                       std::size_t shared_bytes) {
  const bool with_scalar = pair.uses_charges() || pair.is_embedded_atom();
  const std::size_t for_forces = (1 + neighborhood_atoms) * staged_bytes(with_scalar);
  return neighborhood_atoms < most_places &&
         larger(build_bytes(grid, neighborhood_atoms), for_forces) <= shared_bytes;
}

int threads_for_tile(int work) {
  if (!backend::has_groups || work == 0) return backend::group_size;
  return round_up(ceil_div(work, ceil_div(work, +most_threads_per_tile)), +backend::group_size);
}

void build_tile_list(DeviceContext& device, SortedAtoms atoms, TileListViews<Writable> list,
                     ListSizes sizes, VectorView<KernelStatus> status) {
  const CellGrid& grid = atoms.grid;
  device.launch("build tile list",
                {grid.tiles.volume(), threads_for_tile(sizes.largest_tile),
                 build_bytes(grid, sizes.largest_neighborhood)},
                BuildKernel{atoms, list, status, staged_room_for(sizes.largest_neighborhood)});
}

}  // namespace runnel::md::internal
