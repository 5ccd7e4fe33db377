// The two factors of a product, and DBCSR's rule for which of their block products to skip.
#pragma once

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
};

/// What kernels see of Factors.
struct Operands {
  Structure a;
  Structure b;
  VectorView<const float> a_norms;
  VectorView<const float> b_norms;
  VectorView<const float> row_thresholds;

  KOKKOS_INLINE_FUNCTION bool skips(Index row, Index a_block, Index b_block) const {
    return rows_of(row_thresholds) > 0 && a_norms(a_block) * b_norms(b_block) < row_thresholds(row);
  }

  /// Calls `visit(a_block, b_block)` for each product in one row of A B, in no particular order.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_product(const Team& team, Index row,
                                               const Visit& visit) const {
    const auto partners = [&](Index a_block) { return b.blocks_in_row(a.columns(a_block)); };
    for_each_nested(team, a.blocks_in_row(row), partners, [&](Index a_block, Index b_block) {
      if (!skips(row, a_block, b_block)) visit(a_block, b_block);
    });
  }
};

inline auto operands_of(const Factors& factors) {
  const auto& [a, b, a_norms, b_norms, row_thresholds] = factors;
  return bundle<Operands>(structure_of(a), structure_of(b), in(a_norms), in(b_norms),
                          in(row_thresholds));
}

/// A block of C may lose `eps` in all, so a product may lose `eps` over the blocks in its row of A.
Vector<float> row_thresholds(const ProcessGrid& grid, const BlockMatrix& a, double eps);

Factors make_factors(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b, double alpha,
                     const Vector<float>& thresholds);

}  // namespace runnel::blocksparse::internal
