#pragma once

#include "runnel/hpl/update/row_exchange.hpp"
#include "runnel/hpl/update/trailing.hpp"

namespace runnel::hpl::internal {

/// A step's swaps on the trailing matrix. With one process row, columns on the device need no
/// buffer.
template <class Real>
class TrailingSwaps {
 public:
  explicit TrailingSwaps(const LocalMatrix<Real>& a)
      : one_row_(a.grid.p() == 1),
        exchange_(a, one_row_ ? a.host_columns() : a.local_columns(), a.widest_step()) {}

  /// Returns the new top rows, in device memory.
  Matrix<Real> apply(DeviceLane& lane, Ranks& ranks, const Step& step, const RowMoves& swaps,
                     const Target<Real>& target) {
    const auto rows = target.rows(step.rows());
    if (!in_place(target))
      return exchange_.apply(lane, ranks, swaps, target.columns, rows, StoredByRows());
    lane.submit({"swap rows", phase::swaps}, permute_rows<Real>, in(swaps.sources()), inout(rows),
                step.width());
    return target.rows(step.top);
  }

  /// Puts what `apply` returned back into the target.
  void store(DeviceLane& lane, const Step& step, const Target<Real>& target,
             const Matrix<Real>& u) {
    if (in_place(target)) return;
    if (one_row_) return lane.copy(u, target.rows(step.top));
    exchange_.store(lane, step.span, u, target.rows(step.top), StoredByRows());
  }

 private:
  bool in_place(const Target<Real>& target) const { return one_row_ && !target.on_host; }

  bool one_row_;
  RowExchange<Real> exchange_;
};

}  // namespace runnel::hpl::internal
