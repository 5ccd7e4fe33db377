#pragma once

#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/multiply.hpp"

namespace runnel::blocksparse::internal {

/// Of op(A) op(B). C is estimated from a sample of its block rows. Under a filter it counts as
/// nothing, since it may be far smaller than the patterns' product.
Footprint footprint_of(const HostBlockMatrix& a, const HostBlockMatrix& b,
                       const MultiplyOptions& options);

}  // namespace runnel::blocksparse::internal
