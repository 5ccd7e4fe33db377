#include "runnel/md/domain/cell_grid.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace runnel::md::internal {

CellGrid::CellGrid(const System& system, const Decomposition& domains, Int3 tile_shape)
    : range(system.list_range()),
      cells(domains.cells()),
      own(domains.own()),
      reach(domains.reach()) {
  fit(system.box);
  tile =
      along_axes<Int3>([&](int axis) { return std::clamp(own.cells[axis], 1, tile_shape[axis]); });
  tiles = along_axes<Int3>([&](int axis) { return ceil_div(own.cells[axis], tile[axis]); });
}

void CellGrid::fit(const Box& changed) {
  low = to_vec3(changed.low);
  box = lengths_of(changed);
  side = along_axes<Vec3>([&](int axis) { return box[axis] / cells[axis]; });
}

CellLayout::CellLayout(Runtime& runtime, DeviceLane& lane, const CellGrid& cell_grid,
                       const Decomposition& domains)
    : grid(cell_grid) {
  std::unordered_map<int, int> ghost_slots;
  std::vector<int> sent;
  for (const Peer& peer : domains.peers()) {
    for (const Int3 cell : peer.sent_cells) sent.push_back(grid.slot_of(cell - grid.own.first));
    for (const Int3 cell : peer.ghost_cells)
      ghost_slots[grid.cells.index_of(cell)] = grid.own_slots() + ghost_cells++;
  }
  sent_slots = runtime.vector_from("sent slots", sent, lane);

  std::vector<CellLink> all(grid.own_slots() > 0 ? grid.surroundings().volume() : 0);
  for (int index = 0; index < static_cast<int>(all.size()); ++index) {
    const Int3 unwrapped = grid.surroundings().place_of(index) - grid.reach + grid.own.first;
    CellLink& link = all[index];
    const auto cell = along_axes<Int3>([&](int axis) {
      const int count = grid.cells[axis];
      const int boxes =
          unwrapped[axis] < 0 ? (unwrapped[axis] + 1) / count - 1 : unwrapped[axis] / count;
      link.shift[axis] = static_cast<std::int8_t>(boxes);
      return unwrapped[axis] - boxes * count;
    });
    link.slot = grid.own.cells.contains(cell - grid.own.first)
                    ? grid.slot_of(cell - grid.own.first)
                    : ghost_slots.at(grid.cells.index_of(cell));
  }
  links = runtime.vector_from("cell links", all, lane);

  const auto is_interior = [&](int tile) {
    const Int3 place = grid.tiles.place_of(tile);
    const auto inside = [&](int axis) {
      return grid.own.cells[axis] == grid.cells[axis] ||
             (place[axis] > 0 && place[axis] < grid.tiles[axis] - 1);
    };
    return inside(0) && inside(1) && inside(2);
  };
  std::vector<int> order(ghost_cells > 0 ? grid.tiles.volume() : 0);
  std::iota(order.begin(), order.end(), 0);
  const auto boundary =
      order.end() - std::stable_partition(order.begin(), order.end(), is_interior);
  interior_tiles = grid.tiles.volume() - static_cast<int>(boundary);
  tile_order = runtime.vector_from("tile order", order, lane);
}

}  // namespace runnel::md::internal
