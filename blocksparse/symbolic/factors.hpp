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

  KOKKOS_INLINE_FUNCTION int first_column(int row) const {
    return rows_of(first_columns) > 0 ? first_columns(row) : 0;
  }
};

/// A block of A, and the blocks in the row of B that it meets. Most of those fail a filter, so the
/// test for one reads a single value.
struct Partners {
  int row;
  int k;
  Index first;
  int count;
  const int* columns;
  const float* norms;  ///< Null if there is no filter.
  float a_norm;
  float threshold;
  int first_column;

  /// Calls `visit(b_block, column)` for every `step`th one from `start` on that is not skipped.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each(int start, int step, const Visit& visit) const {
    for (int i = start; i < count; i += step) {
      if (norms != nullptr && a_norm * norms[i] < threshold) continue;
      if (const int column = columns[i]; column >= first_column) visit(first + i, column);
    }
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

  KOKKOS_INLINE_FUNCTION Partners partners_of(Index a_block) const {
    const int row = a.rows(a_block);
    const int k = a.columns(a_block);
    const Range blocks = b.blocks_in_row(k);
    const bool filters = rows_of(row_thresholds) > 0;
    return {row,
            k,
            blocks.begin,
            static_cast<int>(blocks.size()),
            b.columns.data() + blocks.begin,
            filters ? b_norms.data() + blocks.begin : nullptr,
            filters ? a_norms(a_block) : 0,
            filters ? row_thresholds(row) : 0,
            triangle.first_column(row)};
  }

  /// Divides the blocks of A in these rows among groups of the team's threads. Each thread calls
  /// `visit(partners, start, step)`, to take its share of them.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_block_of_a(const Team& team, Range rows,
                                                  const Visit& visit) const {
    const int threads = build::has_gpu ? threads_per_block_of_a : 1;
    const int groups = team.team_size() / threads;
    const int member = team.team_rank() % threads;
    const Index end = a.row_starts(rows.end);
    for (Index block = a.row_starts(rows.begin) + team.team_rank() / threads; block < end;
         block += groups) {
      visit(partners_of(block), member, threads);
    }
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
                          threads_for(blocks_per_row(b), 1, team_group_size));
}

/// A block of C may lose `eps` in all, so a product may lose `eps` over the blocks in its row of A.
/// Collective along the process row, whose ranks must number the rows alike.
Vector<float> row_thresholds(const ProcessGrid& grid, const Vector<Index>& row_starts, double eps);

/// Of the blocks of A, and of those of alpha B. A square reads its matrix once.
std::pair<Vector<float>, Vector<float>> squared_norms(Runtime& runtime, const BlockMatrix& a,
                                                      const BlockMatrix& b, double alpha);

}  // namespace runnel::blocksparse::internal
