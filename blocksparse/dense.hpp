// The multiply as dense GEMMs, for operands so full that it is faster to multiply their zeros too.
#pragma once

#include <optional>

#include "blocksparse/multiply.hpp"
#include "blocksparse/structure.hpp"

namespace runnel::blocksparse {

/// Where each block row or column lies in a dense copy, which leaves out those with no blocks.
struct Places {
  VectorView<const Index> corners;

  KOKKOS_INLINE_FUNCTION bool has(Index block) const { return corners(block + 1) > corners(block); }
};

/// For each block of A B, the sum of k over its products.
struct DepthTable {
  Vector<Index> row_places;
  Vector<Index> column_places;
  Matrix<float> by_column_and_row;
};

/// What kernels see of a DepthTable.
struct Depths {
  Places rows;
  Places columns;
  MatrixView<const float> by_column_and_row;

  KOKKOS_INLINE_FUNCTION Index operator()(Index row, Index column) const {
    if (!rows.has(row) || !columns.has(column)) return 0;
    return static_cast<Index>(by_column_and_row(columns.corners(column), rows.corners(row)));
  }
};

inline auto depths_of(const DepthTable& table) {
  return bundle<Depths>(bundle<Places>(in(table.row_places)),
                        bundle<Places>(in(table.column_places)), in(table.by_column_and_row));
}

/// alpha A B + beta C on this rank, with the blocks that stacks would give it. Nothing if the
/// options or the operands call for stacks.
std::optional<MultiplyResult> multiply_densely(Runtime& runtime, const BlockMatrix& a,
                                               const BlockMatrix& b, const BlockMatrix& old_c,
                                               const MultiplyOptions& options);

}  // namespace runnel::blocksparse
