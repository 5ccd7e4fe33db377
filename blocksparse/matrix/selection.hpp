// Matrices made of some of another's blocks. If that is all of them, nothing is copied.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"

namespace runnel::blocksparse {

using Flags = std::vector<std::uint8_t>;

/// Keeps the blocks whose flag in `keep` is set.
BlockMatrix kept_blocks(Runtime& runtime, const BlockMatrix& matrix,
                        const Vector<std::uint8_t>& keep);

/// The blocks whose row and column are both flagged.
BlockMatrix blocks_within(Runtime& runtime, const BlockMatrix& matrix, const Flags& rows,
                          const Flags& columns);

}  // namespace runnel::blocksparse
