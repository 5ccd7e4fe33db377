// Moving blocks between the ranks of a grid. All of it is collective.
#pragma once

#include "runnel/backends/blas.hpp"
#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// Takes blocks from wherever they are, such as all on one rank, to their owners. Blocks that
/// several ranks have are added.
BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks);

/// The same, to the owners that another distribution gives them.
BlockMatrix distributed(const ProcessGrid& grid, const BlockMatrix& blocks,
                        const Distribution& distribution);

/// The whole matrix on the grid's rank 0, and no blocks elsewhere.
BlockMatrix gathered(const ProcessGrid& grid, const BlockMatrix& matrix);

/// It keeps the matrix's distribution if its rows and columns are cut alike, and otherwise has the
/// library's.
BlockMatrix transposed(const ProcessGrid& grid, const BlockMatrix& matrix);

/// The same matrix with both its triangles stored.
BlockMatrix desymmetrized(const ProcessGrid& grid, const BlockMatrix& matrix);

namespace internal {

/// op(matrix) with both its triangles, distributed as those blockings say.
BlockMatrix arranged(const ProcessGrid& grid, Op op, const BlockMatrix& matrix,
                     const Blocking& rows, const Blocking& columns);

}  // namespace internal
}  // namespace runnel::blocksparse
