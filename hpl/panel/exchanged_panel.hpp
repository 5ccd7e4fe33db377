// A panel that stays where it is. For each column every rank offers its best row, and all take the
// same winner. That costs a round of short messages a column, however tall the panel is.
#pragma once

#include <cmath>

#include "runnel/hpl/local_matrix.hpp"

namespace runnel::hpl::internal {

/// All ranks' offers for one column, one after another. They are in double precision, which holds
/// a row's number exactly.
struct Offers {
  VectorView<const double> values;
  Index width;
  int diagonal_owner;

  KOKKOS_INLINE_FUNCTION const double* of(int rank) const {
    return values.data() + rank * offer_size(width);
  }

  /// Of equal magnitudes the first row wins, as in LAPACK.
  KOKKOS_INLINE_FUNCTION const double* winner() const {
    const double* best = of(0);
    for (const double* offer = of(1); offer < values.data() + rows_of(values);
         offer += offer_size(width)) {
      if (offer[0] != best[0] ? offer[0] > best[0] : offer[1] < best[1]) best = offer;
    }
    return best;
  }

  KOKKOS_INLINE_FUNCTION const double* diagonal_row() const {
    return of(diagonal_owner) + 2 + width;
  }
};

/// NaN ranks highest, so that some row always wins.
KOKKOS_INLINE_FUNCTION double magnitude_of(double value) {
  return value == value ? fabs(value) : HUGE_VAL;  // NOLINT(misc-redundant-expression)
}

/// Writes this rank's offer for column c. It must have a row at or below the diagonal.
template <class Real>
void make_offer(DeviceContext& device, Distribution rows, Index first_row, Index c,
                MatrixView<const Real> piece, VectorView<double> offer) {
  using Largest = Kokkos::Max<double, DeviceSpace>;
  using First = Kokkos::Min<double, DeviceSpace>;
  const Index first_local = rows.before(first_row);
  const Index top = rows.before(first_row + c) - first_local;
  const Index candidates = rows_of(piece) - top;
  Kokkos::parallel_reduce(
      "find magnitude", device.range(candidates),
      KOKKOS_LAMBDA(Index i, double& most) {
        most = larger(most, magnitude_of(piece(top + i, c)));
      },
      Largest(Largest::result_view_type(offer.data())));
  Kokkos::parallel_reduce(
      "find row", device.range(candidates),
      KOKKOS_LAMBDA(Index i, double& first) {
        if (magnitude_of(piece(top + i, c)) != offer(0)) return;
        first = smaller(first, static_cast<double>(rows.global_of(first_local + top + i)));
      },
      First(First::result_view_type(offer.data() + 1)));
  const Index width = columns_of(piece);
  device.for_each(
      "copy rows", width, KOKKOS_LAMBDA(Index j) {
        offer(2 + j) = piece(rows.before(static_cast<Index>(offer(1))) - first_local, j);
        offer(2 + width + j) = piece(top, j);
      });
}

/// Swaps the winner with the diagonal's row, and eliminates column c below it.
template <class Real>
void take_winner(DeviceContext& device, Distribution rows, Index first_row, Index c,
                 VectorView<const double> all_offers, MatrixView<Real> piece,
                 MatrixView<Real> diagonal, VectorView<int> pivots) {
  const Index width = columns_of(piece);
  const Offers offers{all_offers, width, rows.owner_of(first_row + c)};
  const Index first_local = rows.before(first_row);
  const Index top = rows.before(first_row + c) - first_local;
  device.for_each(
      "take winner", width + rows_of(piece) - top, KOKKOS_LAMBDA(Index item) {
        const double* winner = offers.winner();
        const double* pivot_row = winner + 2;
        if (item < width) {
          diagonal(c, item) = static_cast<Real>(pivot_row[item]);
          if (item == 0) pivots(c) = static_cast<int>(winner[1]);
          return;
        }
        const Index i = top + item - width;
        const Index row = rows.global_of(first_local + i);
        const bool on_diagonal = row == first_row + c;
        if (on_diagonal || row == static_cast<Index>(winner[1])) {
          const double* arriving = on_diagonal ? pivot_row : offers.diagonal_row();
          for (Index j = 0; j < width; ++j) piece(i, j) = static_cast<Real>(arriving[j]);
        }
        if (on_diagonal || pivot_row[c] == 0) return;
        const Real multiplier = piece(i, c) /= static_cast<Real>(pivot_row[c]);
        for (Index j = c + 1; j < width; ++j)
          piece(i, j) -= multiplier * static_cast<Real>(pivot_row[j]);
      });
}

template <class Real>
class ExchangedPanel {
 public:
  explicit ExchangedPanel(const LocalMatrix<Real>& matrix) : a_(matrix) {}

  /// Leaves the piece factored, and the diagonal block and the pivots on every rank of the column.
  void factor(DeviceLane& lane, Range span, const Matrix<Real>& piece, const Matrix<Real>& diagonal,
              const Vector<int>& pivots) {
    const auto own = own_.slice({0, offer_size(span.size())});
    const auto all = all_.slice({0, own.size() * a_.grid.p()});
    for (Index c = 0; c < span.size(); ++c) {
      if (a_.rows.local_part({span.begin + c, a_.n}).empty()) {
        lane.fill(own, -1);  // A rank that has run out of rows cannot win.
      } else {
        lane.submit({"make offer", phase::panel}, make_offer<Real>, a_.rows, span.begin, c,
                    in(piece), out(own));
      }
      a_.grid.lanes().column.submit("offers", AllGather{}, in(own), out(all));
      lane.submit({"take winner", phase::panel}, take_winner<Real>, a_.rows, span.begin, c, in(all),
                  inout(piece), inout(diagonal), inout(pivots));
    }
  }

 private:
  const LocalMatrix<Real>& a_;
  Vector<double> own_ =
      a_.runtime().template vector<double>("offer", offer_size(a_.widest_panel()));
  Vector<double> all_ = a_.runtime().template vector<double>("offers", own_.size() * a_.grid.p());
};

}  // namespace runnel::hpl::internal
