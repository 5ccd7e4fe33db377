// Operations on the blocks that one rank holds. They need no messages.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"

namespace runnel::blocksparse {

/// alpha A + beta B, with the blocks of both. Throws UsageError unless they have the same
/// blockings, distribution and symmetry.
BlockMatrix add(Runtime& runtime, double alpha, const BlockMatrix& a, double beta,
                const BlockMatrix& b);

BlockMatrix scaled(Runtime& runtime, double factor, const BlockMatrix& matrix);

using Flags = std::vector<std::uint8_t>;

/// Keeps the blocks whose flag in `keep` is 1. If that is all of them, nothing is copied.
BlockMatrix kept_blocks(Runtime& runtime, const BlockMatrix& matrix,
                        const Vector<std::uint8_t>& keep);

/// The blocks whose row and column are both flagged.
BlockMatrix blocks_within(Runtime& runtime, const BlockMatrix& matrix, const Flags& rows,
                          const Flags& columns);

/// Drops the blocks whose Frobenius norm is below `eps`.
BlockMatrix filtered(Runtime& runtime, const BlockMatrix& matrix, double eps);

/// Drops the blocks below the diagonal, and takes the rest to have that symmetry.
BlockMatrix upper_triangle(Runtime& runtime, const BlockMatrix& matrix,
                           Symmetry symmetry = Symmetry::symmetric);

namespace internal {

/// Leaves the transposed blocks on this rank. The matrix may be loose.
BlockMatrix transposed_locally(Runtime& runtime, const BlockMatrix& matrix);

/// The blocks of a triangle, and below them the mirror images of those of `others`, which is loose.
BlockMatrix with_mirror_images(Runtime& runtime, const BlockMatrix& triangle,
                               const BlockMatrix& others);

}  // namespace internal
}  // namespace runnel::blocksparse
