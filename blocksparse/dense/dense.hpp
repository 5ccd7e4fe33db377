// The multiply as dense GEMMs, for operands so full that it is faster to multiply their zeros too.
#pragma once

#include <functional>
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
/// For a symmetric result they would compute one triangle, and the GEMM computes both.
std::optional<DensePlan> plan_dense(const Coverage& a, const Coverage& b,
                                    const MultiplyOptions& options, bool has_matrix_unit,
                                    Symmetry of_result = Symmetry::none);

/// The same for this rank's factors, which may be loose. It waits, unless they are nearly empty.
std::optional<DensePlan> plan_dense(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                                    const MultiplyOptions& options, Symmetry of_result);

/// The matrix that a dense product goes to.
struct DenseTarget {
  const BlockMatrix& c;
  const std::vector<Index>& row_starts;  ///< Those of C, on the host.
  double beta;
  const BlockMatrix& old_c;  ///< It may be C itself.
};

/// Sets C to alpha A B + beta old C, and returns the number of GEMMs. It asks for the target only
/// once the device has work, so that C's blocks can be found meanwhile.
Index multiply_densely(Runtime& runtime, const DensePlan& plan, double alpha, const BlockMatrix& a,
                       const BlockMatrix& b, const std::function<DenseTarget()>& target);

}  // namespace runnel::blocksparse::internal
