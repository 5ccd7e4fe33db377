#pragma once

#include "runnel/core/comm/process_grid.hpp"

namespace runnel::hpl {

/// Indices dealt out in blocks to `owners` in turn, starting with owner 0, as seen by one of them.
struct Distribution {
  Index block = 1;
  int owners = 1;
  int own = 0;

  RUNNEL_FUNCTION int owner_of(Index global) const {
    return static_cast<int>(global / block % owners);
  }
  RUNNEL_FUNCTION bool owns(Index global) const { return owner_of(global) == own; }

  /// How many of the indices below this one are local. For a local one, that is its local index.
  RUNNEL_FUNCTION Index before(Index global) const {
    const Index whole_blocks = global / block / owners + (owner_of(global) > own ? 1 : 0);
    return whole_blocks * block + (owns(global) ? global % block : 0);
  }

  RUNNEL_FUNCTION Index global_of(Index local) const {
    return (local / block * owners + own) * block + local % block;
  }

  Range local_part(Range global) const { return {before(global.begin), before(global.end)}; }
  Distribution seen_by(int other) const { return {block, owners, other}; }
};

inline Distribution row_distribution(const ProcessGrid& grid, Index block_size) {
  return {block_size, grid.p(), grid.row()};
}

inline Distribution column_distribution(const ProcessGrid& grid, Index block_size) {
  return {block_size, grid.q(), grid.column()};
}

}  // namespace runnel::hpl
