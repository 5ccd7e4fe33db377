// A multiply numbers a rank's rows and columns from 0, so that its work follows their number.
#pragma once

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

/// Some of a dimension's blocks, numbered in their order. Both tables go one past the end.
struct Numbering {
  Blocking blocking;   ///< It covers these blocks alone, and only on the device.
  Vector<int> local;   ///< For each block of the dimension, how many of these come before it.
  Vector<int> global;  ///< The number that each of these has in the dimension.
};

/// `count` of the flags are 1, and the others 0.
Numbering numbering_of(Runtime& runtime, const Blocking& whole, const Vector<std::uint8_t>& flags,
                       Index count);

/// A dimension as a matrix's rows, or as its columns, on one rank of a grid.
struct DimensionOnGrid {
  Vector<int> owners;  ///< Each block's process row, or its process column.
  Numbering own;
};

// These wait the first time. They throw UsageError for an owner that the grid does not have.
const DimensionOnGrid& rows_on(const ProcessGrid& grid, const Blocking& blocking);
const DimensionOnGrid& columns_on(const ProcessGrid& grid, const Blocking& blocking);

/// It leaves out the sizes on the host, which would be copied along with it.
BlockMatrix on_device_only(const BlockMatrix& matrix);

// The same blocks, which must all lie in those rows and columns, under their other numbers.
BlockMatrix numbered_locally(Runtime& runtime, const BlockMatrix& matrix, const Numbering& rows,
                             const Numbering& columns);
Pattern numbered_globally(Runtime& runtime, const Pattern& pattern, const Numbering& rows,
                          const Numbering& columns);

}  // namespace runnel::blocksparse::internal
