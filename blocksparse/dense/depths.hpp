// Which blocks a product has and what they cost, from one GEMM of the operands' patterns. Where a
// dense multiply pays, that is far cheaper than listing the block products.
#pragma once

#include "runnel/blocksparse/dense/dense_copies.hpp"

namespace runnel::blocksparse::internal {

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

DepthTable depth_table(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                       const DensePlan& plan);

/// The flops of the products that land in the blocks of `c`.
Index flops_within(Runtime& runtime, const DepthTable& depths, const BlockMatrix& c);

}  // namespace runnel::blocksparse::internal
