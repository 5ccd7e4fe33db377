#pragma once

#include <array>
#include <map>
#include <string>

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// What multiplies did, on one rank or on all.
struct Statistics {
  Index multiplications = 0;
  Index flops = 0;  ///< The sum of 2 m n k over the block products, however they were done.
  double marketing_flops = 0;  ///< 2 M N K, as if dense.

  Index stacks = 0;
  Index products = 0;        ///< Those that ran in stacks.
  Index mixed_products = 0;  ///< Those in stacks that hold more than one m x n x k.
  /// Products in the stacks by m, n and k, for the commonest sizes of each dimension.
  std::map<std::array<int, 3>, Index> products_by_sizes;

  Index dense_gemms = 0;
  Index dense_flops = 0;  ///< The part of `flops` that they covered.

  Index reused_plans = 0;  ///< The multiplications that needed no new plan.

  Statistics& operator+=(const Statistics& other);
};

/// This rank's share of one multiply of A and B that has done no work yet.
Statistics statistics_before_multiply(const ProcessGrid& grid, const BlockMatrix& a,
                                      const BlockMatrix& b);

/// What all the ranks did together.
struct Totals {
  Statistics statistics;
  Index most_flops_on_a_rank = 0;
  CommStatistics messages;
};

/// Collective. Every rank must give the statistics of the same multiplies.
Totals totals_over(const ProcessGrid& grid, const Statistics& own, const CommStatistics& messages);

/// Formats the totals as DBCSR's table, so that scripts written for it can read them.
std::string statistics_table(const Totals& totals);

}  // namespace runnel::blocksparse
