// Finding, on the device, which blocks a result has.
#pragma once

#include "runnel/blocksparse/dense/depths.hpp"
#include "runnel/blocksparse/symbolic/factors.hpp"

namespace runnel::blocksparse::internal {

// The blocks of A B, and also those of C if `with_c`.
Pattern product_pattern(Runtime& runtime, const Factors& factors, const BlockMatrix& c,
                        bool with_c);
Pattern product_pattern(Runtime& runtime, const Factors& factors, const DepthTable& table,
                        const BlockMatrix& c, bool with_c);

Pattern union_pattern(Runtime& runtime, const Pattern& one, const BlockMatrix& other);

Pattern transposed_pattern(Runtime& runtime, const BlockMatrix& matrix);

/// Whether a list can name a block twice. If it cannot, its pattern is found with no wait.
enum class Repeats { none, possible };

/// The pattern of blocks whose rows and columns are listed in any order.
Pattern pattern_of_list(Runtime& runtime, const Vector<int>& rows, const Vector<int>& columns,
                        Index row_count, Index column_count, Repeats repeats);

/// The number that the matrix has for each block of the list.
Vector<Index> blocks_at(Runtime& runtime, const BlockMatrix& matrix, const Vector<int>& rows,
                        const Vector<int>& columns);

}  // namespace runnel::blocksparse::internal
