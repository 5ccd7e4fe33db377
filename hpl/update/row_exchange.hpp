// Applying a run of swaps to some columns, so that each rank of a process column gets their new top
// rows. Only rows that change ranks travel, all in one round.
#pragma once

#include <numeric>

#include "runnel/hpl/update/row_moves.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// Reaches column j of local row i in the matrix's own storage.
struct StoredByRows {
  template <class View>
  KOKKOS_INLINE_FUNCTION auto& operator()(const View& target, Index j, Index i) const {
    return target(j, i);
  }
};

/// Copies this rank's rising rows and the top rows that it sends, and sinks those that stay.
template <class Real, class Reach>
void pack_rows(DeviceContext& device, int own, Index length, Reach at,
               VectorView<const RowMove> moves, MatrixView<Real> target, Real* rising,
               Index rising_stride, Real* sinking) {
  device.for_each(
      "pack rows", length * rows_of(moves), KOKKOS_LAMBDA(Index item) {
        const Index j = item % length;
        const RowMove move = moves(item / length);
        if (move.rising_owner == own) {
          rising[j + move.rising_slot * rising_stride] = at(target, j, move.rising_row);
        }
        if (move.sinking_owner != own) return;
        Real& place = move.rising_owner == own ? at(target, j, move.rising_row)
                                               : sinking[j + move.sinking_slot * length];
        place = at(target, j, move.sinking_row);
      });
}

template <class Real, class Reach>
void swap_locally(DeviceContext& device, Reach at, VectorView<const RowMove> moves,
                  MatrixView<Real> target, MatrixView<Real> u) {
  pack_rows<Real>(device, 0, rows_of(u), at, moves, target, u.data(), u.stride(1), nullptr);
}

template <class Real, class Reach>
void pack_messages(DeviceContext& device, int own, Reach at, VectorView<const RowMove> moves,
                   MatrixView<Real> target, VectorView<Real> rising, VectorView<Real> sinking) {
  const Index length = rows_of(rising) / rows_of(moves);
  pack_rows(device, own, length, at, moves, target, rising.data(), length, sinking.data());
}

template <class Real, class Reach>
void unpack_messages(DeviceContext& device, int own, Reach at, VectorView<const RowMove> moves,
                     VectorView<const Real> rising, VectorView<const Real> sinking,
                     MatrixView<Real> target, MatrixView<Real> u) {
  for_each_element(
      device, "unpack rows", u, KOKKOS_LAMBDA(Index j, Index i) {
        const RowMove move = moves(i);
        u(j, i) = rising(j + move.rising_slot * rows_of(u));
        if (move.rising_owner == own && move.sinking_owner >= 0 && move.sinking_owner != own) {
          at(target, j, move.rising_row) = sinking(j + move.sinking_slot * rows_of(u));
        }
      });
}

template <class Real>
void exchange_rows(CommContext& comm, Index length, Message<const RowCounts> counts,
                   Message<Real> rising, Message<Real> sinking) {
  PartSizes risen;
  PartSizes sent;
  PartSizes received;
  for (int peer = 0; peer < comm.ranks(); ++peer) {
    risen.push_back(counts.data[peer].rising * length);
    sent.push_back(counts.data[peer].sent * length);
    received.push_back(counts.data[peer].received * length);
  }
  const auto sum = [](const PartSizes& sizes, int end) {
    return std::accumulate(sizes.begin(), sizes.begin() + end, Index{0});
  };
  comm.all_gather(rising.slice({sum(risen, comm.rank()), sum(risen, comm.rank() + 1)}), rising,
                  risen);
  const Index outgoing = sum(sent, comm.ranks());
  comm.all_to_all(sinking.slice({0, outgoing}),
                  sinking.slice({outgoing, outgoing + sum(received, comm.ranks())}), sent,
                  received);
}

/// Puts this rank's rows of `u` at the top of the target.
template <class Real, class Reach>
void store_top_rows(DeviceContext& device, Distribution rows, Index first_row, Reach at,
                    MatrixView<const Real> u, MatrixView<Real> target) {
  const Index first_local = rows.before(first_row);
  const Index length = rows_of(u);
  device.for_each(
      "store top rows", length * (rows.before(first_row + columns_of(u)) - first_local),
      KOKKOS_LAMBDA(Index item) {
        const Index i = item / length;
        at(target, item % length, i) =
            u(item % length, rows.global_of(first_local + i) - first_row);
      });
}

/// The buffers for exchanges of up to `widest` rows. Exchanges on different columns can overlap.
template <class Real>
class RowExchange {
 public:
  RowExchange(const LocalMatrix<Real>& matrix, Index columns, Index widest)
      : rows_(matrix.rows), u_(padded_matrix<Real>(matrix.runtime(), "U", columns, widest)) {
    if (rows_.owners == 1) return;
    rising_ = matrix.runtime().template vector<Real>("rising rows", columns * widest);
    sinking_ = matrix.runtime().template vector<Real>("sinking rows", columns * widest);
  }

  /// Returns the new top rows, stored by rows. The target has the local rows from the top down, and
  /// its top is left as it was.
  template <class Reach>
  Matrix<Real> apply(DeviceLane& lane, Ranks& ranks, const RowMoves& swaps, Range columns,
                     const Matrix<Real>& target, Reach at) {
    const Vector<RowMove> moves = swaps.moves();
    auto u = u_.block(columns, {0, moves.size()});
    if (rows_.owners == 1) {
      lane.submit({"swap rows", phase::swaps}, swap_locally<Real, Reach>, at, in(moves),
                  inout(target), out(u));
      return u;
    }
    const Index start = columns.begin * u_.columns();
    const auto rising = rising_.slice({start, start + u.size()});
    const auto sinking = sinking_.slice({start, start + u.size()});
    lane.submit({"pack rows", phase::swaps}, pack_messages<Real, Reach>, rows_.own, at, in(moves),
                inout(target), out(rising), out(sinking));
    ranks.submit("exchange rows", exchange_rows<Real>, columns.size(), in(swaps.counts()),
                 inout(rising), inout(sinking));
    lane.submit({"unpack rows", phase::swaps}, unpack_messages<Real, Reach>, rows_.own, at,
                in(moves), in(rising), in(sinking), inout(target), out(u));
    return u;
  }

  /// Puts what `apply` returned into `top`, which has this rank's rows of the span.
  template <class Reach>
  void store(DeviceLane& lane, Range span, const Matrix<Real>& u, const Matrix<Real>& top,
             Reach at) {
    if (top.size() == 0) return;
    lane.submit({"store top rows", phase::swaps}, store_top_rows<Real, Reach>, rows_, span.begin,
                at, in(u), inout(top));
  }

 private:
  Distribution rows_;
  Matrix<Real> u_;
  Vector<Real> rising_;
  Vector<Real> sinking_;
};

}  // namespace runnel::hpl::internal
