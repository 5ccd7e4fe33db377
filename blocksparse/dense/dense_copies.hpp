// Copies between block-sparse matrices and tiles of their dense form.
#pragma once

#include <array>

#include "runnel/blocksparse/dense/dense_plan.hpp"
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

class DeviceAxis {
 public:
  /// `corners` are the axis's own, on the device.
  DeviceAxis(Runtime& runtime, const DenseAxis& axis, Vector<Index> corners);

  auto strip(Range blocks) const {
    return bundle<Strip>(bundle<Places>(in(corners_)), in(block_of_element_), blocks,
                         axis_.corners[blocks.begin]);
  }

 private:
  const DenseAxis& axis_;
  Vector<Index> corners_;
  Vector<int> block_of_element_;
};

/// Along m, n and k.
std::array<DeviceAxis, 3> upload_axes(Runtime& runtime, const DensePlan& plan);

/// Copies op(matrix), zeros and all. Rows of `dense` beyond the strip become zero.
void scatter_blocks(DeviceContext& device, Structure matrix, VectorView<const double> values, Op op,
                    Strip down, Strip across, MatrixView<double> dense);

struct OldC {
  double beta;
  Structure structure;
  VectorView<const double> values;
};

/// From the transposed product, in which a block row's blocks lie side by side. `blocks` are those
/// of the rows.
void gather_blocks(DeviceContext& device, double alpha, MatrixView<const double> transposed,
                   Strip rows, Strip columns, Range blocks, OldC old, Structure c,
                   VectorView<double> values);

}  // namespace runnel::blocksparse::internal
