// Moving blocks between the ranks of a grid. All of it is collective.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// Takes blocks from wherever they are, such as all on one rank, to their owners. Blocks that
/// several ranks have are added.
BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks);

/// The whole matrix on the grid's rank 0, and no blocks elsewhere.
BlockMatrix gathered(const ProcessGrid& grid, const BlockMatrix& matrix);

BlockMatrix transposed(const ProcessGrid& grid, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse
