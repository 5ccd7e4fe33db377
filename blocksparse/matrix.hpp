// Block-sparse matrices: block rows in compressed form, each block dense and column-major.
#pragma once

#include <vector>

#include "core/runtime.hpp"

namespace runnel::blocksparse {

/// Offsets within one block are 32-bit. All others are 64-bit.
inline constexpr int largest_block_size = 1 << 15;

struct HostBlockMatrix {
  std::vector<int> row_sizes;
  std::vector<int> column_sizes;
  std::vector<Index> row_starts;  ///< Each block row's first block, then the number of blocks.
  std::vector<int> columns;       ///< Of each block, ascending within a row.
  std::vector<double> values;     ///< Block after block.
};

/// How one dimension is cut into blocks.
struct Blocking {
  std::vector<int> host_sizes;
  Vector<int> sizes;

  Index count() const { return sizes.size(); }
};

/// Which blocks exist.
struct Pattern {
  Vector<Index> row_starts;
  Vector<int> rows;
  Vector<int> columns;
};

/// On the device. Operations return new matrices, so copies of one can share its buffers.
struct BlockMatrix {
  Blocking row_blocking;
  Blocking column_blocking;
  Pattern pattern;
  Vector<Index> offsets;  ///< Each block's first value, then the number of values.
  Vector<double> values;

  Index blocks() const { return pattern.columns.size(); }
};

/// Throws UsageError if the arrays contradict each other.
BlockMatrix upload(Runtime& runtime, const HostBlockMatrix& matrix);
HostBlockMatrix download(Runtime& runtime, const BlockMatrix& matrix);

/// A matrix with that pattern and uninitialised values.
BlockMatrix with_pattern(Runtime& runtime, Blocking rows, Blocking columns, Pattern pattern);

BlockMatrix transposed(Runtime& runtime, const BlockMatrix& matrix);

/// As DBCSR defines them: the sums of c(i, j)^2 and of c(i, j) ln(i j), counting from 1.
struct Checksums {
  double plain = 0;
  double position = 0;
};
Checksums checksums(Runtime& runtime, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse
