#include "blocksparse/matrix.hpp"

#include <algorithm>
#include <numeric>

#include "blocksparse/pattern.hpp"
#include "blocksparse/structure.hpp"

namespace runnel::blocksparse {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw UsageError(std::string("in a block matrix, ") + rule);
}

/// The row of each block.
std::vector<int> validated_rows(const HostBlockMatrix& matrix) {
  for (const auto* sizes : {&matrix.row_sizes, &matrix.column_sizes}) {
    for (const int size : *sizes) {
      require(size >= 1 && size <= largest_block_size, "block sizes run from 1 to 32768");
    }
  }
  const auto& starts = matrix.row_starts;
  require(starts.size() == matrix.row_sizes.size() + 1 && starts.front() == 0 &&
              starts.back() == static_cast<Index>(matrix.columns.size()) &&
              std::is_sorted(starts.begin(), starts.end()),
          "row_starts rises from 0 to the number of blocks, with one more entry than rows");
  std::vector<int> rows;
  std::size_t values = 0;
  for (int row = 0; row < static_cast<int>(matrix.row_sizes.size()); ++row) {
    int previous = -1;
    for (Index block = starts[row]; block < starts[row + 1]; ++block) {
      const int column = matrix.columns[block];
      require(column > previous && column < static_cast<int>(matrix.column_sizes.size()),
              "each row's columns ascend, and lie within the matrix");
      values += static_cast<std::size_t>(matrix.row_sizes[row]) * matrix.column_sizes[column];
      rows.push_back(row);
      previous = column;
    }
  }
  require(values == matrix.values.size(), "the values fill the blocks exactly");
  return rows;
}

void lay_out(DeviceContext& device, VectorView<const int> row_sizes,
             VectorView<const int> column_sizes, VectorView<const int> rows,
             VectorView<const int> columns, VectorView<Index> offsets) {
  device.prefix_sums(
      "block offsets", offsets,
      KOKKOS_LAMBDA(Index block) { return row_sizes(rows(block)) * column_sizes(columns(block)); });
}

template <class Visit>
KOKKOS_INLINE_FUNCTION void for_each_value(const Team& team, const Structure& matrix, Index row,
                                           const Visit& visit) {
  const auto values = [&](Index block) {
    return Range{0, matrix.offsets(block + 1) - matrix.offsets(block)};
  };
  const int height = matrix.row_sizes(row);
  for_each_nested(team, matrix.blocks_in_row(row), values, [&](Index block, Index value) {
    visit(block, matrix.offsets(block) + value, static_cast<int>(value) % height,
          static_cast<int>(value) / height);
  });
}

void transpose_values(DeviceContext& device, Structure from, VectorView<const double> from_values,
                      Structure to, VectorView<double> to_values) {
  Kokkos::parallel_for(
      "transpose blocks", device.teams(rows_of(to.row_sizes), threads_per_row),
      KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        Index current = Structure::absent;
        Index source = 0;
        for_each_value(team, to, row, [&](Index block, Index value, int i, int j) {
          const int column = to.columns(block);
          if (block != current) source = from.offsets(from.find(column, row));
          current = block;
          to_values(value) = from_values(source + j + i * to.column_sizes(column));
        });
      });
}

/// Each thread keeps its own sums, so that the total does not depend on timing.
void sum_rows(DeviceContext& device, Structure matrix, VectorView<const double> values,
              VectorView<const Index> row_corners, VectorView<const Index> column_corners,
              VectorView<Checksums> row_sums) {
  Kokkos::parallel_for(
      "checksums", device.teams(rows_of(row_sums), threads_per_row),
      KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        Checksums own;
        for_each_value(team, matrix, row, [&](Index block, Index value, int i, int j) {
          const auto place = static_cast<double>(row_corners(row) + i) *
                             static_cast<double>(column_corners(matrix.columns(block)) + j);
          own.plain += values(value) * values(value);
          own.position += values(value) * log(place);
        });
        own = {team_sum(team, own.plain), team_sum(team, own.position)};
        if (team.team_rank() == 0) row_sums(row) = own;
      });
}

/// Each block's first row or column, counting from 1.
std::vector<Index> corners(const Blocking& blocking) {
  std::vector<Index> first(blocking.host_sizes.size());
  std::exclusive_scan(blocking.host_sizes.begin(), blocking.host_sizes.end(), first.begin(),
                      Index{1});
  return first;
}

}  // namespace

BlockMatrix with_pattern(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern) {
  auto lane = index_lane(runtime);
  const auto offsets = runtime.vector<Index>("block offsets", pattern.columns.size() + 1);
  lane.submit("lay out", lay_out, in(rows.sizes), in(columns.sizes), in(pattern.rows),
              in(pattern.columns), out(offsets));
  const auto values = runtime.vector<double>("block values", lane.download_last(offsets));
  return {std::move(rows), std::move(columns), std::move(pattern), offsets, values};
}

BlockMatrix upload(Runtime& runtime, const HostBlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  const auto blocking = [&](const std::vector<int>& sizes) {
    return Blocking{sizes, runtime.vector_from("block sizes", sizes, lane)};
  };
  Pattern pattern;
  pattern.rows = runtime.vector_from("block rows", validated_rows(matrix), lane);
  pattern.row_starts = runtime.vector_from("row starts", matrix.row_starts, lane);
  pattern.columns = runtime.vector_from("block columns", matrix.columns, lane);
  BlockMatrix result =
      with_pattern(runtime, blocking(matrix.row_sizes), blocking(matrix.column_sizes), pattern);
  lane.upload(matrix.values, result.values);
  return result;
}

HostBlockMatrix download(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  return {matrix.row_blocking.host_sizes, matrix.column_blocking.host_sizes,
          lane.download(matrix.pattern.row_starts), lane.download(matrix.pattern.columns),
          lane.download(matrix.values)};
}

BlockMatrix transposed(Runtime& runtime, const BlockMatrix& matrix) {
  BlockMatrix result = with_pattern(runtime, matrix.column_blocking, matrix.row_blocking,
                                    transposed_pattern(runtime, matrix));
  index_lane(runtime).submit("transpose", transpose_values, structure_of(matrix), in(matrix.values),
                             structure_of(result), out(result.values));
  return result;
}

Checksums checksums(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  const auto row_sums = runtime.vector<Checksums>("row checksums", matrix.row_blocking.count());
  lane.submit("checksums", sum_rows, structure_of(matrix), in(matrix.values),
              in(runtime.vector_from("row corners", corners(matrix.row_blocking), lane)),
              in(runtime.vector_from("column corners", corners(matrix.column_blocking), lane)),
              out(row_sums));
  Checksums total;
  for (const Checksums& row : lane.download(row_sums)) {
    total.plain += row.plain;
    total.position += row.position;
  }
  return total;
}

}  // namespace runnel::blocksparse
