// LU of a tall column-major panel on the device. The pivots never visit the host.
#pragma once

#include <climits>

#include "runnel/backends/mailbox.hpp"
#include "runnel/core/device/device_context.hpp"

namespace runnel::hpl::internal {

Index mailboxes_needed();

/// Factors the panel, whose corner lies on the matrix's diagonal at `first_row`, and gives pivots
/// as rows of the whole matrix. The mailboxes must have been zeroed before the first panel.
template <class Real>
void factor_columns(DeviceContext& device, MatrixView<Real> panel, VectorView<int> pivots,
                    VectorView<backend::Mailbox> mailboxes, Index first_row);

/// A row that may become a column's pivot. Magnitudes compare as their bits, which ranks NaN
/// highest: some row always wins.
struct Candidate {
  static constexpr int nowhere = INT_MAX;

  std::uint64_t magnitude = 0;
  int position = nowhere;

  KOKKOS_INLINE_FUNCTION bool beats(const Candidate& other) const {
    return magnitude != other.magnitude ? magnitude > other.magnitude : position < other.position;
  }
};

/// The step at the bottom of the recursion. It factors the panel's columns [begin, end), applies
/// their swaps to the whole panel, and solves for U in columns [end, solved_end).
template <class Real>
struct Leaf {
  MatrixView<Real> panel;
  VectorView<int> pivots;
  VectorView<backend::Mailbox> mailboxes;
  int first_row;
  int begin;
  int end;
  int solved_end;

  /// Counts from the leaf's corner.
  KOKKOS_INLINE_FUNCTION Real& at(Index row, int column) const {
    return panel(begin + row, Index{begin} + column);
  }
};

}  // namespace runnel::hpl::internal
