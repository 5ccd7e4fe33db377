// Finding, on the device, which blocks a result has.
#pragma once

#include "runnel/blocksparse/dense/depths.hpp"
#include "runnel/blocksparse/symbolic/factors.hpp"

namespace runnel::blocksparse::internal {

// The blocks of A B, and also those of C if `with_c`.
Pattern product_pattern(Runtime& runtime, const Factors& factors, const BlockMatrix& c,
                        bool with_c);
Pattern product_pattern(Runtime& runtime, const DepthTable& table, const BlockMatrix& c,
                        bool with_c);

Pattern union_pattern(Runtime& runtime, const BlockMatrix& one, const BlockMatrix& other);

Pattern transposed_pattern(Runtime& runtime, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse::internal
