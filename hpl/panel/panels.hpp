// Factoring a step's panel, and handing it to every rank.
//
// The panel is gathered on the rank that holds its diagonal block. Its pivots are then found within
// one GPU, in microseconds each, where a search across ranks would cost a message for each column.
#pragma once

#include <vector>

#include "runnel/hpl/local_matrix.hpp"
#include "runnel/hpl/panel/panel.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// A factored panel, column-major, as one rank needs it.
template <class Real>
struct Panel {
  Matrix<Real> l11;
  Matrix<Real> l21;         ///< This rank's rows.
  Vector<int> row_sources;  ///< As compose_swaps gives them.
};

/// The place, in a whole panel, of each row of one process row's piece.
struct PieceRows {
  Distribution rows;
  Index first_local;
  Index first_global;

  KOKKOS_INLINE_FUNCTION Index operator()(Index i) const {
    return rows.global_of(first_local + i) - first_global;
  }
};

template <class Real>
void place_piece(DeviceContext& device, PieceRows place, MatrixView<const Real> piece,
                 MatrixView<Real> whole) {
  for_each_element(
      device, "place piece", piece,
      KOKKOS_LAMBDA(Index i, Index j) { whole(place(i), j) = piece(i, j); });
}

template <class Real>
void take_piece(DeviceContext& device, PieceRows place, MatrixView<const Real> whole,
                MatrixView<Real> piece) {
  for_each_element(
      device, "take piece", piece,
      KOKKOS_LAMBDA(Index i, Index j) { piece(i, j) = whole(place(i), j); });
}

template <class Real>
void note_zero_pivots(DeviceContext& device, MatrixView<const Real> u11, Index first_column,
                      VectorView<int> first_zero) {
  device.for_each(
      "note zero pivots", columns_of(u11), KOKKOS_LAMBDA(Index c) {
        if (u11(c, c) == 0)
          Kokkos::atomic_fetch_min(&first_zero(0), static_cast<int>(first_column + c));
      });
}

template <class Real>
class Panels {
 public:
  explicit Panels(const LocalMatrix<Real>& matrix) : a_(matrix), slots_(matrix.plan.panel_slots) {
    const Index width = a_.widest_panel();
    for (Slot& slot : slots_) {
      slot.piece = padded_matrix<Real>(runtime_, "panel", a_.local_rows(), width);
      slot.l11 = runtime_.matrix<Real>("L11", gathers() ? width : 0, width);
      slot.row_sources = runtime_.vector<int>("row sources", a_.n);
    }
    whole_ = padded_matrix<Real>(runtime_, "whole panel", a_.n, gathers() ? width : 0);
    passing_ = runtime_.matrix<Real>(
        "passing columns", a_.host_columns() > 0 ? columns_per_slot(a_.local_columns()) : 0,
        a_.local_rows());
    inbox_ = runtime_.matrix<Real>("panel pieces", a_.n, gathers() ? width : 0);
  }

  /// Before each factorisation.
  void reset() {
    lane_.fill(mailboxes_, backend::Mailbox{});
    lane_.fill(first_zero_, static_cast<int>(a_.n));
  }

  const Vector<int>& pivots() const { return pivots_; }

  Panel<Real> panel(const Step& step) const {
    const Slot& slot = slots_[step.index % slots_.size()];
    const Range all{0, step.width()};
    return {(gathers() ? slot.l11 : slot.piece).block(all, all),
            piece(step).slice({step.top.size(), step.rows().size()}),
            slot.row_sources.slice({0, a_.n - step.span.begin})};
  }

  void factor(const Step& step) {
    GridLanes& ranks = a_.grid.lanes();
    const auto own = piece(step);
    if (!step.columns.empty()) {
      load(step);
      if (!gathers()) {
        factor_whole(step, own);
      } else if (a_.rows.own == step.root_row) {
        gather_and_factor(step);
      } else {
        ranks.column.send("gather panel", own, step.root_row);
        ranks.column.receive("scatter panel", own, step.root_row);
      }
      store(step);
    }

    const int root = a_.grid.rank_at(step.root_row, step.root_column);
    ranks.all.broadcast("pivots", pivots_.slice(step.span), root);
    if (gathers()) ranks.all.broadcast("L11", panel(step).l11, root);
    ranks.row.broadcast("L", gathers() ? panel(step).l21 : own, step.root_column);
    lane_.submit("compose swaps", compose_swaps, in(pivots_.slice(step.span)),
                 out(panel(step).row_sources), step.span.begin);
  }

  /// Collective, and it waits.
  void require_no_zero_pivot() {
    const auto column =
        static_cast<Index>(a_.grid.reduce(lane_.download_last(first_zero_), Reduction::min));
    if (column < a_.n) throw SingularMatrix(column);
  }

 private:
  struct Slot {
    Matrix<Real> piece;
    Matrix<Real> l11;
    Vector<int> row_sources;
  };

  bool gathers() const { return a_.grid.p() > 1; }

  Matrix<Real> piece(const Step& step) const {
    return slots_[step.index % slots_.size()].piece.block({0, step.rows().size()},
                                                          {0, step.width()});
  }

  // Transposing across the bus is slow, so columns on the host pass through a buffer by rows.

  void load(const Step& step) {
    if (!a_.on_host(step.columns)) {
      return lane_.submit("load panel", transpose<Real>, in(a_.block(step.columns, step.rows())),
                          out(piece(step)));
    }
    in_strips(step, [&](const Matrix<Real>& home, const Matrix<Real>& passing,
                        const Matrix<Real>& strip) {
      lane_.copy(home, passing);
      lane_.submit("load panel", transpose<Real>, in(passing), out(strip));
    });
  }

  void store(const Step& step) {
    auto lane = runtime_.device_lane("lu: solve", Priority::high);
    if (!a_.on_host(step.columns)) {
      return lane.submit("store panel", transpose<Real>, in(piece(step)),
                         out(a_.block(step.columns, step.rows())));
    }
    in_strips(step, [&](const Matrix<Real>& home, const Matrix<Real>& passing,
                        const Matrix<Real>& strip) {
      lane.submit("store panel", transpose<Real>, in(strip), out(passing));
      lane.copy(passing, home);
    });
  }

  template <class Move>
  void in_strips(const Step& step, Move move) {
    const Range height{0, step.rows().size()};
    for (Range strip; strip.end < step.width();) {
      strip = {strip.end, smaller(strip.end + passing_.rows(), step.width())};
      move(a_.block(step.columns, step.rows()).slice(strip),
           passing_.block({0, strip.size()}, height), piece(step).block(height, strip));
    }
  }

  void factor_whole(const Step& step, const Matrix<Real>& whole) {
    lane_.submit("factor panel", factor_columns<Real>, inout(whole), out(pivots_.slice(step.span)),
                 inout(mailboxes_), step.span.begin);
    lane_.submit("check pivots", note_zero_pivots<Real>, in(whole.slice({0, step.width()})),
                 step.span.begin, inout(first_zero_));
  }

  void gather_and_factor(const Step& step) {
    const Range all{0, step.width()};
    const auto whole = whole_.block({0, a_.n - step.span.begin}, all);
    const auto for_each_piece = [&](auto visit) {
      Range room;
      for (int row = 0; row < a_.grid.p(); ++row) {
        const Range local = a_.rows.seen_by(row).local_part({step.span.begin, a_.n});
        room = {room.end, room.end + local.size()};
        const bool is_own = row == a_.rows.own;
        visit(is_own ? std::nullopt : std::optional(row),
              is_own ? piece(step) : inbox_.block(room, all),
              PieceRows{a_.rows.seen_by(row), local.begin, step.span.begin});
      }
    };
    Ranks& column = a_.grid.lanes().column;
    for_each_piece([&](std::optional<int> peer, const Matrix<Real>& part, PieceRows place) {
      if (peer) column.receive("gather panel", part, *peer);
      lane_.submit("join panel", place_piece<Real>, place, in(part), inout(whole));
    });
    factor_whole(step, whole);
    lane_.copy(whole.slice(all), panel(step).l11);
    for_each_piece([&](std::optional<int> peer, const Matrix<Real>& part, PieceRows place) {
      lane_.submit("split panel", take_piece<Real>, place, in(whole), out(part));
      if (peer) column.send("scatter panel", part, *peer);
    });
  }

  const LocalMatrix<Real>& a_;
  Runtime& runtime_ = a_.runtime();
  DeviceLane lane_ = runtime_.device_lane("lu: panel", Priority::high);
  std::vector<Slot> slots_;
  Matrix<Real> whole_;
  Matrix<Real> inbox_;
  Matrix<Real> passing_;
  Vector<int> pivots_ = runtime_.vector<int>("pivots", a_.n);
  Vector<int> first_zero_ = runtime_.vector<int>("first zero pivot", 1);
  Vector<backend::Mailbox> mailboxes_ =
      runtime_.vector<backend::Mailbox>("mailboxes", mailboxes_needed());
};

}  // namespace runnel::hpl::internal
