// A panel that is factored whole on one rank of its process column. Its pivots are then found
// within one GPU, in microseconds each.
//
// Only the rows that were swapped go back. Each other rank solves for the rest of its own rows,
// which halves the bytes, and lets the ranks do that work side by side.
#pragma once

#include "runnel/hpl/local_matrix.hpp"
#include "runnel/hpl/panel/panel.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// The place, in a whole panel, of each row of one process row's piece.
struct PieceRows {
  Distribution rows;
  Index first_row;

  KOKKOS_INLINE_FUNCTION Index operator()(Index i) const {
    return rows.global_of(rows.before(first_row) + i) - first_row;
  }
};

template <class Real>
void place_piece(DeviceContext& device, PieceRows place, MatrixView<const Real> piece,
                 MatrixView<Real> whole) {
  for_each_element(
      device, "place piece", piece,
      KOKKOS_LAMBDA(Index i, Index j) { whole(place(i), j) = piece(i, j); });
}

/// `swapped` gets the diagonal block, and beside it the rows at the pivots' places.
template <class Real>
void take_results(DeviceContext& device, PieceRows place, VectorView<const int> pivots,
                  MatrixView<const Real> whole, MatrixView<Real> swapped, MatrixView<Real> piece) {
  const Index width = columns_of(whole);
  for_each_element(
      device, "take swapped rows", swapped, KOKKOS_LAMBDA(Index i, Index j) {
        swapped(i, j) = j < width ? whole(i, j) : whole(pivots(i) - place.first_row, j - width);
      });
  for_each_element(
      device, "take piece", piece,
      KOKKOS_LAMBDA(Index i, Index j) { piece(i, j) = whole(place(i), j); });
}

/// L21 = A21 inverse(U11), and then the swapped rows in their places.
template <class Real>
void solve_for_l(DeviceContext& device, Distribution rows, Index first_row,
                 VectorView<const int> pivots, MatrixView<const Real> swapped,
                 MatrixView<Real> piece) {
  const Range all{0, columns_of(piece)};
  device.trsm({Side::right, Triangle::upper, Op::none, Diagonal::stored},
              block_of(swapped, all, all), piece);
  for_each_element(
      device, "put swapped rows", swapped, KOKKOS_LAMBDA(Index i, Index j) {
        const Index row = j < all.end ? first_row + i : pivots(i);
        if (!rows.owns(row)) return;
        piece(rows.before(row) - rows.before(first_row), j % all.end) = swapped(i, j);
      });
}

template <class Real>
class GatheredPanel {
 public:
  explicit GatheredPanel(const LocalMatrix<Real>& matrix) : a_(matrix) {
    const Index rows = tallest_gathered(a_.problem);
    const Index width = rows > 0 ? a_.widest_panel() : 0;
    whole_ = padded_matrix<Real>(a_.runtime(), "whole panel", rows, width);
    inbox_ = a_.runtime().template vector<Real>("panel pieces", rows * width);
    swapped_ = a_.runtime().template matrix<Real>("swapped rows", width, 2 * width);
  }

  void reset() { panels_ = 0; }

  /// Leaves the piece factored, and the diagonal block and the pivots on every rank of the column.
  void factor(DeviceLane& lane, const Vector<backend::Mailbox>& mailboxes, Range span,
              const Matrix<Real>& piece, const Matrix<Real>& diagonal, const Vector<int>& pivots) {
    Ranks& column = a_.grid.lanes().column;
    const int gatherer = static_cast<int>(panels_++ % a_.grid.p());
    const Range all{0, span.size()};
    const auto swapped = swapped_.block(all, {0, 2 * span.size()});
    if (a_.rows.own == gatherer) {
      const auto whole = gather(lane, span, piece);
      lane.submit({"factor panel", phase::panel}, factor_columns<Real>, inout(whole), out(pivots),
                  inout(mailboxes), span.begin);
      lane.submit({"take results", phase::panel}, take_results<Real>,
                  PieceRows{a_.rows, span.begin}, in(pivots), in(whole), out(swapped), out(piece));
    } else {
      column.send("gather panel", piece, gatherer);
    }
    column.broadcast("pivots", pivots, gatherer);
    column.broadcast("swapped rows", swapped, gatherer);
    if (a_.rows.own != gatherer) {
      lane.submit({"solve for L", phase::panel}, solve_for_l<Real>, a_.rows, span.begin, in(pivots),
                  in(swapped), inout(piece));
    }
    lane.copy(swapped.block(all, all), diagonal);
  }

 private:
  static void place_received(DeviceContext& device, PieceRows place, VectorView<const Real> piece,
                             MatrixView<Real> whole) {
    const Index width = columns_of(whole);
    place_piece(device, place, MatrixView<const Real>(piece.data(), rows_of(piece) / width, width),
                whole);
  }

  Matrix<Real> gather(DeviceLane& lane, Range span, const Matrix<Real>& own) {
    auto whole = whole_.block({0, a_.n - span.begin}, {0, span.size()});
    lane.submit({"join panel", phase::panel}, place_piece<Real>, PieceRows{a_.rows, span.begin},
                in(own), inout(whole));
    Range room;
    for (int row = 0; row < a_.grid.p(); ++row) {
      const Distribution theirs = a_.rows.seen_by(row);
      const Index size = theirs.local_part({span.begin, a_.n}).size() * span.size();
      if (row == a_.rows.own || size == 0) continue;
      room = {room.end, room.end + size};
      a_.grid.lanes().column.receive("gather panel", inbox_.slice(room), row);
      lane.submit({"join panel", phase::panel}, place_received, PieceRows{theirs, span.begin},
                  in(inbox_.slice(room)), inout(whole));
    }
    return whole;
  }

  const LocalMatrix<Real>& a_;
  Matrix<Real> whole_;
  Vector<Real> inbox_;
  Matrix<Real> swapped_;
  Index panels_ = 0;
};

}  // namespace runnel::hpl::internal
