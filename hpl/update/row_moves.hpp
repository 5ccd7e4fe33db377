// What a run of swaps asks of one rank of a process column: which of its rows rise to the top, and
// which of the old top rows sink into their places. It is worked out on the device.
#pragma once

#include "runnel/hpl/local_matrix.hpp"

namespace runnel::hpl::internal {

/// For one row of the new top. Local rows count from the first that the swaps can touch.
struct RowMove {
  int rising_owner;
  int rising_row;     ///< Local to its owner.
  int rising_slot;    ///< In the message of all rising rows, which has them owner after owner.
  int sinking_owner;  ///< Of the top row that takes the rising one's place; -1 if none does.
  int sinking_row;
  int sinking_slot;  ///< In this rank's sinking rows: those that it sends, then those it receives.
};

/// The rows that a rank exchanges with one process row.
struct RowCounts {
  int rising;  ///< That row's, which every other receives.
  int sent;
  int received;
};

class RowMoves {
 public:
  RowMoves(Runtime& runtime, const Distribution& rows, Index n, Index widest);

  /// Only `sources` is set if the swaps are all to be made in place.
  void find(DeviceLane& lane, const Vector<int>& pivots, Range span, bool in_place);

  /// As compose_swaps gives them.
  Vector<int> sources() const { return sources_.slice({0, sources_.size() - span_.begin}); }
  Vector<RowMove> moves() const { return moves_.slice({0, span_.size()}); }
  /// In host memory, where a comm task reads them as it starts. The host so never waits for pivots.
  const HostVector<RowCounts>& counts() const { return counts_; }

 private:
  Distribution rows_;
  Range span_;
  Vector<int> sources_;
  Vector<RowMove> moves_;
  HostVector<RowCounts> counts_;
};

}  // namespace runnel::hpl::internal
