// The multiply as dense GEMMs, for operands so full that it is faster to multiply their zeros too.
#pragma once

#include <optional>

#include "runnel/blocksparse/multiply.hpp"

namespace runnel::blocksparse::internal {

/// Computes alpha A B + beta C on this rank, with the blocks that stacks would give it. Returns
/// nothing if the options or the operands call for stacks.
std::optional<MultiplyResult> multiply_densely(Runtime& runtime, const BlockMatrix& a,
                                               const BlockMatrix& b, const BlockMatrix& old_c,
                                               const MultiplyOptions& options);

}  // namespace runnel::blocksparse::internal
