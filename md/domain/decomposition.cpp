#include "runnel/md/domain/decomposition.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/md/model/special_pairs.hpp"
#include "runnel/support/error.hpp"

namespace runnel::md::internal {
namespace {

constexpr Int3 directions{3, 3, 3};

/// A rank's ghosts are the cells that touch its brick, and must include its atoms' partners.
double least_cell_width(const System& system, int ranks) {
  if (ranks == 1) return system.list_range();
  return std::max(system.list_range(), bonded_reach(system) + system.neighbor.skin);
}

Int3 reach_of(const System& system) {
  return along_axes<Int3>([&](int axis) {
    const double boxes = std::ceil(system.list_range() / system.box.length(axis));
    if (!(boxes <= most_boxes_in_range)) throw WrongAnswer("the box has collapsed");
    return static_cast<int>(boxes);
  });
}

Int3 count_cells(const System& system, Int3 ranks, double width) {
  // A few atoms in a vast box get larger cells, so that memory follows the number of atoms.
  const double most_cells = std::min(4 * static_cast<double>(system.atoms.size()) + 1e5, 1e8);
  const auto along = [&](int axis) {
    return std::max(1.0, std::floor(system.box.length(axis) / width));
  };
  while (along(0) * along(1) * along(2) > most_cells) width *= 1.25;
  // Equal bricks are worth slightly wider cells.
  return along_axes<Int3>([&](int axis) {
    const auto cells = static_cast<int>(along(axis));
    return cells < ranks[axis] ? cells : cells - cells % ranks[axis];
  });
}

}  // namespace

Decomposition::Decomposition(const System& system, int ranks, int rank)
    : box_(system.box),
      least_width_(least_cell_width(system, ranks)),
      ranks_(processor_grid(box_, ranks)),
      place_(ranks_.place_of(rank)) {
  cells_ = count_cells(system, ranks_, least_width_);
  reach_ = reach_of(system);
  busy_ranks_ = along_axes<Int3>([&](int axis) { return std::min(ranks_[axis], cells_[axis]); });
  if (!busy_ranks_.contains(place_)) return;

  own_ = brick_at(place_);
  for (int direction = 0; direction < directions.volume(); ++direction) {
    const int other = ranks_.index_of(neighbor(direction));
    const auto known = [&](const Peer& peer) { return peer.rank == other; };
    if (other == rank || std::any_of(peers_.begin(), peers_.end(), known)) continue;
    const Brick theirs = brick_at(neighbor(direction));
    peers_.push_back({other, cells_needed(theirs, own_), cells_needed(own_, theirs)});
  }
}

Brick Decomposition::brick_of(int rank) const {
  const Int3 place = ranks_.place_of(rank);
  return busy_ranks_.contains(place) ? brick_at(place) : Brick{};
}

bool Decomposition::suits(const System& system) const {
  constexpr double most_growth = 1.5;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = system.box.length(axis);
    if (cells_[axis] > 1 && length < cells_[axis] * least_width_) return false;
    if (reach_of(system)[axis] > reach_[axis] || length > most_growth * box_.length(axis))
      return false;
  }
  return true;
}

Brick Decomposition::brick_at(Int3 place) const {
  const auto cells = along_axes<Int3>([&](int axis) { return cells_[axis] / busy_ranks_[axis]; });
  return {along_axes<Int3>([&](int axis) { return place[axis] * cells[axis]; }), cells};
}

Int3 Decomposition::neighbor(int direction) const {
  const Int3 place = place_ + directions.place_of(direction) + busy_ranks_ - Int3{1, 1, 1};
  return along_axes<Int3>([&](int axis) { return place[axis] % busy_ranks_[axis]; });
}

std::vector<Int3> Decomposition::cells_needed(const Brick& by, const Brick& from) const {
  std::array<std::vector<int>, 3> needed;
  for (int axis = 0; axis < 3; ++axis) {
    for (int cell = from.first[axis]; cell < from.first[axis] + from.cells[axis]; ++cell) {
      const int past_rim = (cell - (by.first[axis] - 1) + cells_[axis]) % cells_[axis];
      if (past_rim < by.cells[axis] + 2) needed[axis].push_back(cell);
    }
  }
  std::vector<Int3> cells;
  for (const int z : needed[2]) {
    for (const int y : needed[1]) {
      for (const int x : needed[0]) cells.push_back({x, y, z});
    }
  }
  return cells;
}

std::vector<int> Decomposition::peers_by_direction() const {
  std::vector<int> places(directions.volume(), -1);
  for (int direction = 0; direction < directions.volume(); ++direction) {
    for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
      if (peers_[peer].rank == ranks_.index_of(neighbor(direction)))
        places[direction] = static_cast<int>(peer);
    }
  }
  return places;
}

bool Decomposition::owns(const Point& position) const {
  // Exactly one rank must claim each atom. If it is the wrong one, the first migration corrects it.
  return own_.cells.contains(along_axes<Int3>([&](int axis) {
    const double cell = (position[axis] - box_.low[axis]) / box_.length(axis) * cells_[axis];
    return (cell > 0 ? static_cast<int>(std::min(cell, cells_[axis] - 1.0)) : 0) - own_.first[axis];
  }));
}

}  // namespace runnel::md::internal
