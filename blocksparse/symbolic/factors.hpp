// The two factors of a product, and the rules for which of their block products to skip.
#pragma once

#include <utility>

#include "runnel/blocksparse/matrix/structure.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse::internal {

/// The norms and thresholds are squares in single precision, as in DBCSR. Without a filter they are
/// empty.
struct Factors {
  BlockMatrix a;
  BlockMatrix b;
  Vector<float> a_norms;
  Vector<float> b_norms;  ///< They include the factor alpha.
  Vector<float> row_thresholds;
  /// For a symmetric result, the first column of each row that is computed. Otherwise it is empty.
  Vector<int> first_columns;
};

struct Triangle {
  VectorView<const int> first_columns;

  KOKKOS_INLINE_FUNCTION bool excludes(int row, int column) const {
    return rows_of(first_columns) > 0 && column < first_columns(row);
  }
};

/// What kernels see of Factors.
struct Operands {
  Structure a;
  Structure b;
  VectorView<const float> a_norms;
  VectorView<const float> b_norms;
  VectorView<const float> row_thresholds;
  Triangle triangle;
  int threads_per_block_of_a;

  KOKKOS_INLINE_FUNCTION bool skips(int row, Index a_block, Index b_block) const {
    if (triangle.excludes(row, b.columns(b_block))) return true;
    return rows_of(row_thresholds) > 0 && a_norms(a_block) * b_norms(b_block) < row_thresholds(row);
  }

  /// Calls `visit(row, a_block, b_block)` for each product in these rows of A B, in no particular
  /// order.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_product(const Team& team, Range rows,
                                               const Visit& visit) const {
    const Range a_blocks{a.row_starts(rows.begin), a.row_starts(rows.end)};
    const auto partners = [&](Index a_block) { return b.blocks_in_row(a.columns(a_block)); };
    for_each_nested(
        team, a_blocks, threads_per_block_of_a, partners, [&](Index a_block, Index b_block) {
          const int row = rows.size() == 1 ? static_cast<int>(rows.begin) : a.rows(a_block);
          if (!skips(row, a_block, b_block)) visit(row, a_block, b_block);
        });
  }
};

/// It takes the rows that have no blocks for nothing, so it is at least 1 unless there are none.
inline double blocks_per_row(const BlockMatrix& matrix) {
  const Index rows = smaller(matrix.row_blocking.count(), matrix.blocks());
  return static_cast<double>(matrix.blocks()) / static_cast<double>(larger<Index>(rows, 1));
}

/// Exact for evenly filled factors, with no filter.
inline double products_per_row(const Factors& factors) {
  return blocks_per_row(factors.a) * blocks_per_row(factors.b);
}

inline auto operands_of(const Factors& factors) {
  const auto& [a, b, a_norms, b_norms, row_thresholds, first_columns] = factors;
  return bundle<Operands>(structure_of(a), structure_of(b), in(a_norms), in(b_norms),
                          in(row_thresholds), bundle<Triangle>(in(first_columns)),
                          threads_for(blocks_per_row(b), 1, backend::group_size));
}

/// A block of C may lose `eps` in all, so a product may lose `eps` over the blocks in its row of A.
/// Collective along the process row, whose ranks must number the rows alike.
Vector<float> row_thresholds(const ProcessGrid& grid, const Vector<Index>& row_starts, double eps);

/// Of the blocks of A, and of those of alpha B. A square reads its matrix once.
std::pair<Vector<float>, Vector<float>> squared_norms(Runtime& runtime, const BlockMatrix& a,
                                                      const BlockMatrix& b, double alpha);

}  // namespace runnel::blocksparse::internal
