// The multiply as dense GEMMs, for operands so full that it is faster to multiply their zeros too.
#pragma once

#include <optional>

#include "runnel/blocksparse/multiply.hpp"

namespace runnel::blocksparse::internal {

/// One dimension of the dense product.
struct DenseAxis {
  std::vector<Index> corners;   ///< Where each block begins. An unused one has no extent.
  std::vector<Index> ordinals;  ///< Where each would begin if all had size 1.
  std::vector<Range> strips;    ///< Runs of blocks that are multiplied together.

  Range elements(Range blocks) const { return {corners[blocks.begin], corners[blocks.end]}; }
  Index widest_strip() const;
};

struct DensePlan {
  DenseAxis m;
  DenseAxis n;
  DenseAxis k;
};

/// How full each block row and column of a matrix is.
struct Coverage {
  struct Axis {
    std::vector<int> sizes;
    std::vector<Index> covered;  ///< The extent that each one's blocks have the other way.
  };
  Axis rows;
  Axis columns;
};

/// Returns nothing where the stacks should do the work. `options.copy_bytes` must be positive.
std::optional<DensePlan> plan_dense(const Coverage& a, const Coverage& b,
                                    const MultiplyOptions& options, bool has_matrix_unit);

/// Computes alpha A B + beta C on this rank, with the blocks that stacks would give it. Returns
/// nothing if the options or the operands call for stacks.
std::optional<MultiplyResult> multiply_densely(Runtime& runtime, const BlockMatrix& a,
                                               const BlockMatrix& b, const BlockMatrix& old_c,
                                               const MultiplyOptions& options);

}  // namespace runnel::blocksparse::internal
