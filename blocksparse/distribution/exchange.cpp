#include "runnel/blocksparse/distribution/exchange.hpp"

#include "runnel/blocksparse/distribution/numbering.hpp"
#include "runnel/blocksparse/distribution/shipment.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/matrix/indexing.hpp"
#include "runnel/blocksparse/matrix/selection.hpp"
#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

/// Its bins are the ranks. A block goes to the one that owns its place in op(matrix).
struct ToOwner {
  Op op;
  VectorView<const int> process_rows;
  VectorView<const int> process_columns;
  int q;

  template <class Put>
  KOKKOS_INLINE_FUNCTION void operator()(int row, int column, const Put& put) const {
    put(op == Op::none ? process_rows(row) * q + process_columns(column)
                       : process_rows(column) * q + process_columns(row));
  }
};

Shipment shipment_to_owners(const ProcessGrid& grid, Op op, const BlockMatrix& matrix,
                            const Blocking& rows, const Blocking& columns) {
  Runtime& runtime = grid.runtime();
  const auto router = bundle<ToOwner>(op, in(rows_on(grid, rows).owners),
                                      in(columns_on(grid, columns).owners), grid.q());
  const auto sent = runtime.host_vector<Amount>("amounts", grid.ranks());
  const auto received = runtime.host_vector<Amount>("amounts", grid.ranks());
  count_into(runtime, matrix, router, sent);
  grid.lanes().all.submit("amounts", AllToAll{}, in(sent), out(received));
  runtime.wait(received);

  const auto starts = runtime.host_vector<Index>("starts of bins", grid.ranks());
  starts(0) = 0;
  for (int rank = 1; rank < grid.ranks(); ++rank)
    starts(rank) = starts(rank - 1) + sent(rank - 1).blocks;
  return {listed_from(runtime, matrix, router, starts, matrix.blocks()),
          {&sent(0), &sent(0) + sent.size()},
          {&received(0), &received(0) + received.size()}};
}

/// Adds blocks that begin at `sources` to `blocks` of the sum, which must all differ.
void add_blocks(DeviceContext& device, VectorView<const double> from,
                VectorView<const Index> sources, VectorView<const Index> blocks, Structure sum,
                VectorView<double> values) {
  for_each_share(
      device, "add blocks", sum.blocks(), rows_of(values), {0, rows_of(blocks)},
      KOKKOS_LAMBDA(Index i, Share share) {
        double* target = &values(sum.offsets(blocks(i)));
        const int volume = sum.volume_of(blocks(i));
        for (int v = share.first; v < volume; v += share.step) target[v] += from(sources(i) + v);
      });
}

/// The blocks that this rank owns in op(matrix), as a loose matrix to which op is not yet applied.
/// `rows` and `columns` are those of op(matrix).
BlockMatrix sent_to_owners(const ProcessGrid& grid, Op op, const BlockMatrix& matrix,
                           const Blocking& rows, const Blocking& columns) {
  if (grid.ranks() == 1) return matrix;
  Runtime& runtime = grid.runtime();
  Ranks& all = grid.lanes().all;
  const Shipment shipment = shipment_to_owners(grid, op, matrix, rows, columns);
  const Index count = total_of(shipment.received).blocks;
  const auto in_rows = runtime.vector<int>("incoming rows", count);
  const auto in_columns = runtime.vector<int>("incoming columns", count);
  ship(runtime, all, shipment, matrix.pattern.rows, in_rows);
  ship(runtime, all, shipment, matrix.pattern.columns, in_columns);
  const Vector<double> values = ship_values(runtime, all, shipment, matrix);

  BlockMatrix result =
      laid_out(runtime, matrix.row_blocking, matrix.column_blocking,
               pattern_of_list(runtime, in_rows, in_columns, matrix.row_blocking.count(),
                               matrix.column_blocking.count(), Repeats::possible));
  result.symmetry = matrix.symmetry;
  const Vector<Index> blocks = blocks_at(runtime, result, in_rows, in_columns);
  const Vector<Index> sources = offsets_on_arrival(runtime, shipment, matrix, in_rows, in_columns);
  if (result.blocks() == count) {
    put(runtime, sources, blocks, result.offsets);
    result.values = values;
    return result;
  }

  // Several ranks had the same block. They are added in the order of the ranks.
  auto lane = copy_lane(runtime);
  result.values = runtime.vector<double>("block values", lane.download_last(result.offsets));
  lane.fill(result.values, 0);
  Range part;
  for (const Amount& amount : shipment.received) {
    part = part.next(amount.blocks);
    lane.submit("add blocks", add_blocks, in(values), in(sources.slice(part)),
                in(blocks.slice(part)), structure_of(result), inout(result.values));
  }
  return result;
}

BlockMatrix blocked_as(BlockMatrix matrix, const Blocking& rows, const Blocking& columns) {
  matrix.row_blocking = rows;
  matrix.column_blocking = columns;
  return matrix;
}

BlockMatrix moved(const ProcessGrid& grid, const BlockMatrix& matrix, const Blocking& rows,
                  const Blocking& columns) {
  if (grid.ranks() == 1) return blocked_as(matrix, rows, columns);
  return blocked_as(
      compacted(grid.runtime(), sent_to_owners(grid, Op::none, matrix, rows, columns)), rows,
      columns);
}

}  // namespace

BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks) {
  return moved(grid, blocks, blocks.row_blocking, blocks.column_blocking);
}

BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks,
                        const Distribution& distribution) {
  return moved(grid, blocks, owned_by(blocks.row_blocking, distribution.process_rows),
               owned_by(blocks.column_blocking, distribution.process_columns));
}

BlockMatrix gathered(const ProcessGrid& grid, const BlockMatrix& matrix) {
  if (grid.ranks() == 1) return matrix;
  const Distribution on_rank_0{std::vector<int>(matrix.row_blocking.count()),
                               std::vector<int>(matrix.column_blocking.count())};
  return blocked_as(distributed(grid, matrix, on_rank_0), matrix.row_blocking,
                    matrix.column_blocking);
}

BlockMatrix transposed(const ProcessGrid& grid, const BlockMatrix& matrix) {
  if (matrix.symmetry == Symmetry::symmetric) return matrix;
  if (matrix.symmetry == Symmetry::antisymmetric) return scaled(grid.runtime(), -1, matrix);
  const Blocking& rows = matrix.row_blocking;
  const Blocking& columns = matrix.column_blocking;
  return rows.host_sizes == columns.host_sizes
             ? arranged(grid, Op::transpose, matrix, rows, columns)
             : arranged(grid, Op::transpose, matrix, owned_by(columns, {}), owned_by(rows, {}));
}

BlockMatrix desymmetrized(const ProcessGrid& grid, const BlockMatrix& matrix) {
  if (matrix.symmetry == Symmetry::none) return matrix;
  return with_mirror_images(
      grid.runtime(), matrix,
      sent_to_owners(grid, Op::transpose, matrix, matrix.row_blocking, matrix.column_blocking));
}

BlockMatrix internal::arranged(const ProcessGrid& grid, Op op, const BlockMatrix& matrix,
                               const Blocking& rows, const Blocking& columns) {
  const bool is_symmetric = matrix.symmetry != Symmetry::none;
  if (op == Op::transpose && !is_symmetric) {
    return blocked_as(
        transposed_locally(grid.runtime(), sent_to_owners(grid, op, matrix, rows, columns)), rows,
        columns);
  }
  const BlockMatrix& stored = op == Op::none ? matrix : transposed(grid, matrix);
  const bool is_in_place = have_same_owners(matrix.row_blocking, rows) &&
                           have_same_owners(matrix.column_blocking, columns);
  return desymmetrized(grid, is_in_place ? stored : moved(grid, stored, rows, columns));
}

}  // namespace runnel::blocksparse
