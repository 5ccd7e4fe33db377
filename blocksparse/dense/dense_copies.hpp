// Copies between block-sparse matrices and tiles of their dense form.
#pragma once

#include <array>

#include "runnel/blocksparse/dense/dense.hpp"
#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

/// Where each block row or column lies in a dense copy, which leaves out those with no blocks.
struct Places {
  VectorView<const Index> corners;

  KOKKOS_INLINE_FUNCTION bool has(Index block) const { return corners(block + 1) > corners(block); }
};

/// One strip of one dimension of a dense copy.
struct Strip {
  Places places;
  VectorView<const int> block_of_element;
  Range blocks;
  Index first_element;

  KOKKOS_INLINE_FUNCTION int block_at(Index element) const {
    return block_of_element(first_element + element);
  }
  KOKKOS_INLINE_FUNCTION Index corner_of(int block) const {
    return places.corners(block) - first_element;
  }
  KOKKOS_INLINE_FUNCTION Index elements() const {
    return places.corners(blocks.end) - first_element;
  }
};

/// A DenseAxis, with the tables that kernels need of it.
struct DeviceAxis {
  const DenseAxis& axis;
  Vector<Index> corners;
  Vector<int> block_of_element;

  auto strip(Range blocks) const {
    return bundle<Strip>(bundle<Places>(in(corners)), in(block_of_element), blocks,
                         axis.corners[blocks.begin]);
  }
};

/// Gives the axes of m, n and k, in that order.
std::array<DeviceAxis, 3> upload_axes(Runtime& runtime, const DensePlan& plan);

/// Copies op(matrix), zeros and all. Rows of `dense` beyond the strip become zero.
void scatter_blocks(DeviceContext& device, Structure matrix, VectorView<const double> values, Op op,
                    Strip down, Strip across, MatrixView<double> dense);

struct OldC {
  double beta;
  Structure structure;
  VectorView<const double> values;
};

/// Sets C's `blocks`, which are those of the strip's rows, from the dense product. That is
/// transposed, so that a block row's blocks lie side by side.
void gather_blocks(DeviceContext& device, double alpha, MatrixView<const double> transposed,
                   Strip rows, Strip columns, Range blocks, OldC old, Structure c,
                   VectorView<double> values);

}  // namespace runnel::blocksparse::internal
