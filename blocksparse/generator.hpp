// The random matrices of DBCSR's performance driver, bit for bit.
#pragma once

#include "blocksparse/matrix.hpp"

namespace runnel::blocksparse {

/// The number that seeds each matrix.
enum class MatrixId { c = 12341314, a, b };

HostBlockMatrix generate(MatrixId id, const std::vector<int>& row_sizes,
                         const std::vector<int>& column_sizes, double sparsity);

}  // namespace runnel::blocksparse
