// Task bodies that move a matrix's rows about.
#pragma once

#include "runnel/core/device/device_context.hpp"

namespace runnel::hpl::internal {

/// Calls `kernel(i, j)` for each place in a matrix of that shape.
template <class View, class Kernel>
void for_each_element(DeviceContext& device, const char* label, const View& shape,
                      const Kernel& kernel) {
  const Index rows = rows_of(shape);
  device.for_each(
      label, static_cast<Index>(shape.size()),
      KOKKOS_LAMBDA(Index item) { kernel(item % rows, item / rows); });
}

template <class Real>
void transpose(DeviceContext& device, MatrixView<const Real> from, MatrixView<Real> to);

/// Composes a panel's swaps into one permutation: row r is to receive row sources(r). Only the
/// entries of the top rows and of the rows that move are written. Row 0 is the matrix's
/// `first_row`.
void compose_swaps(DeviceContext& device, VectorView<const int> pivots, VectorView<int> sources,
                   Index first_row);

/// Applies that permutation, in place, to a matrix stored by rows.
template <class Real>
void permute_rows(DeviceContext& device, VectorView<const int> sources, MatrixView<Real> by_rows,
                  Index top_rows);

/// Where the row that starts at `row` ends up, if each row c is swapped in turn with pivot(c).
template <class Pivot>
KOKKOS_INLINE_FUNCTION int destination_of(int row, int swaps, const Pivot& pivot) {
  for (int c = 0; c < swaps; ++c) {
    const int other = pivot(c);
    row = row == c ? other : row == other ? c : row;
  }
  return row;
}

/// Where the row that ends up at `row` started.
template <class Pivot>
KOKKOS_INLINE_FUNCTION int source_of(int row, int swaps, const Pivot& pivot) {
  for (int c = swaps - 1; c >= 0; --c) {
    const int other = pivot(c);
    row = row == c ? other : row == other ? c : row;
  }
  return row;
}

}  // namespace runnel::hpl::internal
