// Block-sparse matrices: block rows in compressed form, each block dense and column-major.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <vector>

#include "runnel/core/runtime.hpp"

namespace runnel::blocksparse {

/// Offsets within one block are 32-bit. All others are 64-bit.
inline constexpr int largest_block_size = 1 << 15;
inline constexpr std::size_t most_blocks_along = std::size_t{1} << 26;

/// A symmetric or antisymmetric matrix stores the blocks on and above its diagonal, each whole.
enum class Symmetry { none, symmetric, antisymmetric };

/// As in DBCSR, block (i, j) belongs to the rank in process row `process_rows[i]` and process
/// column `process_columns[j]`. An empty list stands for the library's choice.
struct Distribution {
  std::vector<int> process_rows;
  std::vector<int> process_columns;
};

struct HostBlockMatrix {
  std::vector<int> row_sizes;
  std::vector<int> column_sizes;
  std::vector<Index> row_starts;  ///< Each block row's first block, then the number of blocks.
  std::vector<int> columns;       ///< Each block's column, ascending within a row.
  std::vector<double> values;     ///< The blocks' values, one block after another.
  Symmetry symmetry = Symmetry::none;
  Distribution distribution = {};
};

/// A matrix with no blocks.
inline HostBlockMatrix zero_matrix(std::vector<int> row_sizes, std::vector<int> column_sizes,
                                   Symmetry symmetry = Symmetry::none,
                                   Distribution distribution = {}) {
  std::vector<Index> row_starts(row_sizes.size() + 1);
  return {std::move(row_sizes),   std::move(column_sizes), std::move(row_starts), {}, {}, symmetry,
          std::move(distribution)};
}

/// The first row or column of each block, then the extent of them all.
inline std::vector<Index> corners_of(const std::vector<int>& sizes) {
  std::vector<Index> corners{0};
  for (const int size : sizes) corners.push_back(corners.back() + size);
  return corners;
}

inline Index extent_of(const std::vector<int>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Index{0});
}

/// Calls `visit(row, column, values)` for each block.
template <class Matrix, class Visit>
void for_each_block(Matrix& matrix, Visit visit) {
  auto* values = matrix.values.data();
  for (int row = 0; row < static_cast<int>(matrix.row_sizes.size()); ++row) {
    for (Index block = matrix.row_starts[row]; block < matrix.row_starts[row + 1]; ++block) {
      const int column = matrix.columns[block];
      visit(row, column, values);
      values += Index{matrix.row_sizes[row]} * matrix.column_sizes[column];
    }
  }
}

/// Statistics tell this many block sizes apart in each dimension. The last stands for all others.
inline constexpr int size_kinds = 8;

namespace internal {

struct DimensionOnGrid;

/// The process row, or the process column, of each block along a dimension.
struct Owners {
  std::vector<int> given;  ///< Empty for the library's choice.
  /// What the kernels need of them is made once for each place in a grid.
  std::map<std::array<int, 4>, std::shared_ptr<const DimensionOnGrid>> on_grids = {};
};

}  // namespace internal

/// How one dimension is cut into blocks, and divided among the ranks.
struct Blocking {
  std::vector<int> host_sizes;
  std::vector<int> common_sizes;  ///< The size of each kind but the last.
  Vector<int> sizes;
  Vector<std::uint8_t> kinds;
  std::map<int, Index> counts_by_size = {};
  std::shared_ptr<internal::Owners> owners = std::make_shared<internal::Owners>();

  Index count() const { return sizes.size(); }
};

/// Which blocks exist.
template <Memory Where>
struct PatternIn {
  Buffer<Index, 1, Where> row_starts;
  Buffer<int, 1, Where> rows;
  Buffer<int, 1, Where> columns;
};

/// Operations return new matrices, so copies of one can share its buffers.
template <Memory Where>
struct BlockMatrixIn {
  Blocking row_blocking;
  Blocking column_blocking;
  PatternIn<Where> pattern;
  Buffer<Index, 1, Where> offsets;  ///< Each block's first value, then the number of values.
  Buffer<double, 1, Where> values;
  Symmetry symmetry = Symmetry::none;

  Index blocks() const { return pattern.columns.size(); }
  Distribution distribution() const {
    return {row_blocking.owners->given, column_blocking.owners->given};
  }
};

using Pattern = PatternIn<Memory::device>;
using BlockMatrix = BlockMatrixIn<Memory::device>;
/// This one lies in pinned host memory, for a program that keeps its matrices on the host between
/// multiplies.
using PinnedBlockMatrix = BlockMatrixIn<Memory::host>;

/// Both wait. `upload` throws UsageError if the arrays contradict each other.
BlockMatrix upload(Runtime& runtime, const HostBlockMatrix& matrix);
HostBlockMatrix download(Runtime& runtime, const BlockMatrix& matrix);

/// These only submit the copies. Wait for a pinned matrix's values before looking at it.
BlockMatrix to_device(Runtime& runtime, const PinnedBlockMatrix& matrix);
PinnedBlockMatrix to_host(Runtime& runtime, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse
