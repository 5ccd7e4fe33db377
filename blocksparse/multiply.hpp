#pragma once

#include "runnel/backends/blas.hpp"
#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/blocksparse/statistics.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// When a dense GEMM replaces the stacks. It never does under a filter, since it can skip nothing.
enum class Dense { where_it_wins, never, always };

class MultiplyPlan;

struct MultiplyOptions {
  double alpha = 1;
  double beta = 0;
  Op op_a = Op::none;
  Op op_b = Op::none;
  /// Computes only the blocks that C already has.
  bool retain_sparsity = false;
  /// DBCSR's filter: skips products that together change a block of C by less than this norm, then
  /// drops the blocks below it, unless sparsity is retained.
  double filter_eps = 0;
  Dense dense = Dense::where_it_wins;
  /// If false, stacks run on the kernel for cards that have no matrix instructions.
  bool matrix_instructions = true;
  /// About the memory for one batch of stacks. Two batches exist at a time.
  Index batch_bytes = Index{256} << 20;
  /// About the most memory for each of: dense or repacked copies of the operands, the panels that
  /// are in flight, and the stacks that a plan keeps. 0 is `usual_copy_bytes()`.
  Index copy_bytes = 0;
  /// Where the multiply keeps its plan for the next one. Every rank must give one, or none.
  MultiplyPlan* plan = nullptr;
};

/// It is a quarter of a GPU's memory, since small tiles are copied more often, and 4 GiB on a CPU.
Index usual_copy_bytes();

struct MultiplyResult {
  BlockMatrix c;
  Statistics statistics;  ///< This rank's work alone.
};

/// Returns alpha op(A) op(B) + beta C, whose values may still be on their way. With beta = 0, C's
/// blocks are dropped unless sparsity is retained. The result has C's distribution and symmetry: if
/// C stores a triangle, only that is computed. Collective, with each rank's own blocks.
/// Throws UsageError if the blockings disagree.
MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, const MultiplyOptions& options = {});

/// Returns alpha op(A) op(B).
MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const MultiplyOptions& options = {});

namespace internal {
class KeptPlan;
}

/// What a multiply has worked out from its operands' patterns. The next one that is given this
/// reuses it if the patterns are the same, and otherwise replaces it. It must not outlive its
/// runtime.
class MultiplyPlan {
  friend MultiplyResult multiply(const ProcessGrid&, const BlockMatrix&, const BlockMatrix&,
                                 const BlockMatrix&, const MultiplyOptions&);

  std::shared_ptr<internal::KeptPlan> kept_;
};

}  // namespace runnel::blocksparse
