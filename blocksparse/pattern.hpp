// Finding, on the device, which blocks a result has.
#pragma once

#include "blocksparse/matrix.hpp"

namespace runnel::blocksparse {

/// The blocks of A B, and also those of C if `with_c`.
Pattern product_pattern(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, bool with_c);

Pattern transposed_pattern(Runtime& runtime, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse
