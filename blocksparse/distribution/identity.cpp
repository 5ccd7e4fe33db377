#include "runnel/blocksparse/distribution/identity.hpp"

#include "runnel/blocksparse/distribution/numbering.hpp"

namespace runnel::blocksparse::internal {
namespace {

void place_diagonal(DeviceContext& device, VectorView<const int> process_rows,
                    VectorView<const int> process_columns, int p, int q,
                    VectorView<Index> row_starts) {
  device.prefix_sums(
      "row starts", row_starts,
      KOKKOS_LAMBDA(Index i) { return process_rows(i) == p && process_columns(i) == q ? 1 : 0; });
}

void list_diagonal(DeviceContext& device, VectorView<const Index> row_starts, VectorView<int> rows,
                   VectorView<int> columns) {
  device.for_each(
      "list diagonal", rows_of(row_starts) - 1, KOKKOS_LAMBDA(Index i) {
        if (row_starts(i + 1) > row_starts(i))
          rows(row_starts(i)) = columns(row_starts(i)) = static_cast<int>(i);
      });
}

void fill_identity(DeviceContext& device, Structure matrix, VectorView<double> values) {
  for_each_share(
      device, "fill identity", matrix.blocks(), rows_of(values),
      KOKKOS_LAMBDA(Index block, Share share) {
        const int size = matrix.row_sizes(matrix.rows(block));
        for (int v = share.first; v < size * size; v += share.step) {
          values(matrix.offsets(block) + v) = v % (size + 1) == 0 ? 1 : 0;
        }
      });
}

}  // namespace

BlockMatrix identity_like(const ProcessGrid& grid, const BlockMatrix& matrix) {
  Runtime& runtime = grid.runtime();
  auto lane = index_lane(runtime);
  const auto row_starts = runtime.vector<Index>("row starts", matrix.row_blocking.count() + 1);
  lane.submit("place diagonal", place_diagonal, in(rows_on(grid, matrix.row_blocking).owners),
              in(columns_on(grid, matrix.column_blocking).owners), grid.row(), grid.column(),
              out(row_starts));
  const Pattern pattern = make_pattern(runtime, row_starts, lane.download_last(row_starts));
  lane.submit("list diagonal", list_diagonal, in(row_starts), out(pattern.rows),
              out(pattern.columns));
  BlockMatrix identity =
      with_pattern(runtime, matrix.row_blocking, matrix.column_blocking, pattern);
  identity.symmetry = matrix.symmetry;
  copy_lane(runtime).submit("fill identity", fill_identity, structure_of(identity),
                            out(identity.values));
  return identity;
}

}  // namespace runnel::blocksparse::internal
