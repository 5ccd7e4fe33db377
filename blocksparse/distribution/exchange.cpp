#include "runnel/blocksparse/distribution/exchange.hpp"

#include <functional>

#include "runnel/blocksparse/distribution/matrix_message.hpp"
#include "runnel/blocksparse/distribution/ownership.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

MatrixSize exchange_sizes(const ProcessGrid& grid, const BlockMatrix& outgoing, int to, int from) {
  const auto sizes = grid.runtime().host_vector<MatrixSize>("matrix sizes", 2);
  sizes(0) = {outgoing.blocks(), outgoing.values.size()};
  grid.lanes().all.submit("matrix size", Exchange{to, from}, in(sizes.slice({0, 1})),
                          out(sizes.slice({1, 2})));
  grid.runtime().wait(sizes);
  return sizes(1);
}

/// Sends each rank what `part_for(rank)` gives, and adds up what arrives, in a fixed order.
BlockMatrix all_to_all(const ProcessGrid& grid, const std::function<BlockMatrix(int)>& part_for) {
  Runtime& runtime = grid.runtime();
  Ranks& all = grid.lanes().all;
  BlockMatrix result = part_for(grid.rank());
  for (int shift = 1; shift < grid.ranks(); ++shift) {
    const int to = (grid.rank() + shift) % grid.ranks();
    const int from = (grid.rank() - shift + grid.ranks()) % grid.ranks();
    const BlockMatrix outgoing = part_for(to);
    const BlockMatrix incoming =
        room_for(runtime, exchange_sizes(grid, outgoing, to, from), result);
    // One task must go both ways, or every rank could be waiting for room to stage its send.
    const auto swap = [&](const auto& sent, const auto& received) {
      all.submit("blocks", Exchange{to, from}, in(sent), out(received));
    };
    for_each_buffer(swap, outgoing, incoming);
    if (incoming.blocks() == 0) continue;
    result = result.blocks() == 0 ? incoming : add(runtime, 1, result, 1, incoming);
  }
  return result;
}

}  // namespace

BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks) {
  if (grid.ranks() == 1) return blocks;
  const BlockPartition rows(grid, blocks.row_blocking.host_sizes);
  const BlockPartition columns(grid, blocks.column_blocking.host_sizes);
  return all_to_all(grid, [&](int rank) {
    return blocks_within(grid.runtime(), blocks, rows.of_process_row(rank / grid.q()),
                         columns.of_process_column(rank % grid.q()));
  });
}

BlockMatrix gathered(const ProcessGrid& grid, const BlockMatrix& matrix) {
  if (grid.ranks() == 1) return matrix;
  const BlockMatrix nothing =
      without_blocks(grid.runtime(), matrix.row_blocking, matrix.column_blocking);
  return all_to_all(grid, [&](int rank) { return rank == 0 ? matrix : nothing; });
}

BlockMatrix transposed(const ProcessGrid& grid, const BlockMatrix& matrix) {
  return distributed(grid, internal::transposed_locally(grid.runtime(), matrix));
}

}  // namespace runnel::blocksparse
