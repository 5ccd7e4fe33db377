#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse::internal {

/// This rank's part of the identity, with the blocking, distribution and symmetry of a square
/// matrix.
BlockMatrix identity_like(const ProcessGrid& grid, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse::internal
