#pragma once

#include <utility>

#include "runnel/blocksparse/distribution/numbering.hpp"
#include "runnel/blocksparse/distribution/shipment.hpp"

namespace runnel::blocksparse::internal {

/// The blocks of one factor that a rank gets, numbered locally.
class IncomingFactor {
 public:
  /// Sends the blocks' rows and columns.
  IncomingFactor(Runtime& runtime, Ranks& peers, std::vector<Shipment> shipments,
                 const BlockMatrix& own);
  /// Sends an entry of a table for each block, and gives those that arrive.
  template <class T>
  Vector<T> ship_all(const Vector<T>& table) const;
  /// Sorts the blocks that arrive into one index, the first time that it is called.
  const BlockMatrix& merged(const BlockMatrix& own, const Numbering& rows,
                            const Numbering& columns);
  /// Norms from `ship_all`, in the order of that index.
  Vector<float> in_order(const Vector<float>& arrived) const;

  int stages() const { return static_cast<int>(shipments_.size()); }
  /// Sends a stage's values. It gives a loose matrix, and its blocks' part of `norms`.
  std::pair<BlockMatrix, Vector<float>> fetch(int stage, const BlockMatrix& own,
                                              const Vector<float>& norms) const;

 private:
  Runtime& runtime_;
  Ranks& peers_;
  std::vector<Shipment> shipments_;
  std::vector<Range> arrivals_;  ///< Each stage's part of the list of blocks that arrive.
  Vector<int> rows_;
  Vector<int> columns_;
  bool is_merged_ = false;
  BlockMatrix index_;
  Vector<Index> block_of_arrival_;
  // For each block of the index.
  Vector<std::uint8_t> stage_;
  Vector<Index> offset_in_stage_;
};

}  // namespace runnel::blocksparse::internal
