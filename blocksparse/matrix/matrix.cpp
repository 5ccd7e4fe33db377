#include "runnel/blocksparse/matrix/matrix.hpp"

#include <algorithm>
#include <map>

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw UsageError(std::string("in a block matrix, ") + rule);
}

/// Checks that the arrays agree, and gives the row of each block.
std::vector<int> validated_rows(const HostBlockMatrix& matrix) {
  for (const auto* sizes : {&matrix.row_sizes, &matrix.column_sizes}) {
    for (const int size : *sizes) {
      require(size >= 1 && size <= largest_block_size, "block sizes run from 1 to 32768");
    }
  }
  const bool is_triangle = matrix.symmetry != Symmetry::none;
  require(!is_triangle || matrix.row_sizes == matrix.column_sizes,
          "symmetry needs the rows and the columns to be cut alike");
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
      require(!is_triangle || column >= row, "symmetry leaves no block below the diagonal");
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

Blocking make_blocking(Runtime& runtime, const std::vector<int>& sizes) {
  std::map<int, Index> counts;
  for (const int size : sizes) ++counts[size];
  std::vector<int> common;
  common.reserve(counts.size());
  for (const auto& counted : counts) common.push_back(counted.first);
  std::stable_sort(common.begin(), common.end(),
                   [&](int one, int other) { return counts[one] > counts[other]; });
  common.resize(std::min<std::size_t>(common.size(), size_kinds - 1));

  std::vector<std::uint8_t> kinds(sizes.size());
  std::transform(sizes.begin(), sizes.end(), kinds.begin(), [&](int size) {
    return std::find(common.begin(), common.end(), size) - common.begin();
  });
  auto lane = index_lane(runtime);
  return {sizes, common, runtime.vector_from("block sizes", sizes, lane),
          runtime.vector_from("size kinds", kinds, lane), counts};
}

template <Memory To, class T, Memory From>
Buffer<T, 1, To> copy_of(Runtime& runtime, const Buffer<T, 1, From>& from) {
  Buffer<T, 1, To> to;
  if constexpr (To == Memory::device) {
    to = runtime.vector<T>("block matrix", from.size());
  } else {
    to = runtime.host_vector<T>("pinned block matrix", from.size());
  }
  // It goes in pieces, so that a product's first rows leave while its last are computed.
  constexpr Index longest = Index{1} << 24;
  auto lane =
      runtime.device_lane(To == Memory::device ? "to device" : "to host").in_phase(phase::copies);
  for (Range piece; piece.end < from.size();) {
    piece = piece.next(smaller(longest, from.size() - piece.end));
    lane.copy(from.slice(piece), to.slice(piece));
  }
  return to;
}

template <Memory To, Memory From>
BlockMatrixIn<To> copy_of(Runtime& runtime, const BlockMatrixIn<From>& matrix) {
  const auto copy = [&](const auto& buffer) { return copy_of<To>(runtime, buffer); };
  const auto& [row_starts, rows, columns] = matrix.pattern;
  return {
      matrix.row_blocking,  matrix.column_blocking, {copy(row_starts), copy(rows), copy(columns)},
      copy(matrix.offsets), copy(matrix.values),    matrix.symmetry};
}

}  // namespace

Pattern internal::make_pattern(Runtime& runtime, Vector<Index> row_starts, Index blocks) {
  return {std::move(row_starts), runtime.vector<int>("block rows", blocks),
          runtime.vector<int>("block columns", blocks)};
}

Vector<Index> internal::offsets_of(Runtime& runtime, const Blocking& row_blocking,
                                   const Blocking& column_blocking, const Vector<int>& rows,
                                   const Vector<int>& columns) {
  auto offsets = runtime.vector<Index>("block offsets", rows.size() + 1);
  index_lane(runtime).submit("lay out", lay_out, in(row_blocking.sizes), in(column_blocking.sizes),
                             in(rows), in(columns), out(offsets));
  return offsets;
}

BlockMatrix internal::laid_out(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern) {
  const auto offsets = offsets_of(runtime, rows, columns, pattern.rows, pattern.columns);
  return {std::move(rows), std::move(columns), std::move(pattern), offsets, {}};
}

BlockMatrix internal::with_pattern(Runtime& runtime, Blocking rows, Blocking columns,
                                   Pattern pattern) {
  BlockMatrix matrix = laid_out(runtime, std::move(rows), std::move(columns), std::move(pattern));
  matrix.values =
      runtime.vector<double>("block values", index_lane(runtime).download_last(matrix.offsets));
  return matrix;
}

BlockMatrix internal::without_blocks(Runtime& runtime, const Blocking& rows,
                                     const Blocking& columns) {
  const auto zeros = runtime.vector<Index>("row starts", rows.count() + 1);
  index_lane(runtime).fill(zeros, 0);
  return {rows, columns, make_pattern(runtime, zeros, 0), zeros.slice({0, 1}),
          runtime.vector<double>("block values", 0)};
}

Blocking internal::owned_by(Blocking blocking, const std::vector<int>& owners) {
  if (owners == blocking.owners->given) return blocking;
  require(owners.empty() || static_cast<Index>(owners.size()) == blocking.count(),
          "a distribution has an entry for each block row, and one for each block column");
  blocking.owners = std::make_shared<Owners>(Owners{owners});
  return blocking;
}

BlockMatrix upload(Runtime& runtime, const HostBlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  Pattern pattern;
  pattern.rows = runtime.vector_from("block rows", validated_rows(matrix), lane);
  pattern.row_starts = runtime.vector_from("row starts", matrix.row_starts, lane);
  pattern.columns = runtime.vector_from("block columns", matrix.columns, lane);
  const auto& [process_rows, process_columns] = matrix.distribution;
  BlockMatrix result =
      with_pattern(runtime, owned_by(make_blocking(runtime, matrix.row_sizes), process_rows),
                   owned_by(make_blocking(runtime, matrix.column_sizes), process_columns), pattern);
  result.symmetry = matrix.symmetry;
  lane.upload(matrix.values, result.values);
  return result;
}

HostBlockMatrix download(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  return {matrix.row_blocking.host_sizes,
          matrix.column_blocking.host_sizes,
          lane.download(matrix.pattern.row_starts),
          lane.download(matrix.pattern.columns),
          lane.download(matrix.values),
          matrix.symmetry,
          matrix.distribution()};
}

BlockMatrix to_device(Runtime& runtime, const PinnedBlockMatrix& matrix) {
  return copy_of<Memory::device>(runtime, matrix);
}

PinnedBlockMatrix to_host(Runtime& runtime, const BlockMatrix& matrix) {
  return copy_of<Memory::host>(runtime, matrix);
}

void internal::require_equal(const Blocking& one, const Blocking& other, const char* which) {
  if (one.host_sizes == other.host_sizes) return;
  throw UsageError(std::string(which) + " are not cut into the same blocks");
}

}  // namespace runnel::blocksparse
