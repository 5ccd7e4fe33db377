#pragma once

#include "backends/blas.hpp"
#include "blocksparse/matrix.hpp"

namespace runnel::blocksparse {

struct MultiplyOptions {
  double alpha = 1;
  double beta = 0;
  Op op_a = Op::none;
  Op op_b = Op::none;
  /// Computes only the blocks that C already has.
  bool retain_sparsity = false;
  /// About the memory for one batch of stacks. Two batches exist at a time.
  Index batch_bytes = Index{256} << 20;
};

struct Statistics {
  Index products = 0;
  Index flops = 0;  ///< The sum of 2 m n k over the products.
  Index stacks = 0;
};

struct MultiplyResult {
  BlockMatrix c;
  Statistics statistics;
};

/// Returns alpha op(A) op(B) + beta C, whose values may still be on their way. With beta = 0, C's
/// blocks are dropped unless sparsity is retained. Throws UsageError if the blockings disagree.
MultiplyResult multiply(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, const MultiplyOptions& options = {});

}  // namespace runnel::blocksparse
