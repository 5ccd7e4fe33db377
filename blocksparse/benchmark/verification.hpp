#pragma once

#include "runnel/blocksparse/benchmark/benchmark.hpp"

namespace runnel::blocksparse::internal {

/// Freivalds's check of a multiply that does not retain sparsity: both sides times a random vector.
/// Gives the worst block row's difference over what rounding and the filter allow, so 1 is the
/// limit.
double vector_test(const ProcessGrid& grid, const Problem& problem, const BlockMatrix& result);

}  // namespace runnel::blocksparse::internal
