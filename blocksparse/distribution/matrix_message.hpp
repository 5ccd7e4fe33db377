// A block matrix as a message.
#pragma once

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

/// A receiver needs this first, to allocate the matrix.
struct MatrixSize {
  Index blocks;
  Index values;
};

/// An uninitialised matrix, blocked like the other.
inline BlockMatrix room_for(Runtime& runtime, MatrixSize size, const BlockMatrix& like) {
  return {like.row_blocking, like.column_blocking,
          make_pattern(runtime, runtime.vector<Index>("row starts", like.pattern.row_starts.size()),
                       size.blocks),
          runtime.vector<Index>("block offsets", size.blocks + 1),
          runtime.vector<double>("block values", size.values)};
}

/// Calls `visit` with the same buffer of each matrix, for all their buffers.
template <class Visit, class... Matrices>
void for_each_buffer(Visit visit, const Matrices&... matrices) {
  visit(matrices.pattern.row_starts...);
  visit(matrices.pattern.rows...);
  visit(matrices.pattern.columns...);
  visit(matrices.offsets...);
  visit(matrices.values...);
}

}  // namespace runnel::blocksparse::internal
