#include "runnel/blocksparse/distribution/panels.hpp"

#include <utility>

namespace runnel::blocksparse::internal {

Panels::Panels(const ProcessGrid& grid, Side side, const BlockMatrix& matrix)
    : grid_(grid),
      matrix_(matrix),
      lane_(side == Side::left ? grid.lanes().row : grid.lanes().column),
      peers_(side == Side::left ? grid.q() : grid.p()),
      place_(side == Side::left ? grid.column() : grid.row()) {
  if (grid.ranks() == 1) {
    own_ = {matrix};
    return;
  }
  Runtime& runtime = grid.runtime();
  const Blocking& inner = side == Side::left ? matrix.column_blocking : matrix.row_blocking;
  const Blocking& outer = side == Side::left ? matrix.row_blocking : matrix.column_blocking;
  const BlockPartition partition(grid, inner.host_sizes);
  const Flags all(outer.count(), 1);
  own_.resize(partition.parts());

  const auto sizes = runtime.host_matrix<Index>("panel sizes", 2, stages());
  for (int stage = 0; stage < stages(); ++stage) {
    auto& panel = own_[stage];
    if (root_of(stage) == place_) {
      panel = side == Side::left ? blocks_within(runtime, matrix, all, partition.in_part(stage))
                                 : blocks_within(runtime, matrix, partition.in_part(stage), all);
    }
    sizes(0, stage) = panel ? panel->blocks() : 0;
    sizes(1, stage) = panel ? panel->values.size() : 0;
  }
  lane_.all_reduce("panel sizes", sizes);
  runtime.wait(sizes);
  for (int stage = 0; stage < stages(); ++stage)
    sizes_.push_back({sizes(0, stage), sizes(1, stage)});
}

BlockMatrix Panels::fetch(int stage) {
  BlockMatrix panel = own_[stage] ? *std::exchange(own_[stage], std::nullopt)
                                  : room_for(grid_.runtime(), sizes_[stage], matrix_);
  for_each_buffer([&](const auto& buffer) { lane_.broadcast("panel", buffer, root_of(stage)); },
                  panel);
  return panel;
}

void require_own_blocks(const ProcessGrid& grid, const BlockMatrix& matrix) {
  if (grid.ranks() == 1) return;
  const Ownership own =
      own_blocks(grid, matrix.row_blocking.host_sizes, matrix.column_blocking.host_sizes);
  if (blocks_within(grid.runtime(), matrix, own.rows, own.columns).blocks() < matrix.blocks()) {
    throw UsageError(
        "a rank has blocks that belong to another; pass the matrix through distributed()");
  }
}

}  // namespace runnel::blocksparse::internal
