// The factors of one rank's part of a multiply, cut along k into a panel for each stage.
#pragma once

#include <optional>

#include "runnel/blocksparse/distribution/incoming_factor.hpp"
#include "runnel/blocksparse/multiply.hpp"
#include "runnel/blocksparse/symbolic/factors.hpp"

namespace runnel::blocksparse::internal {

/// It depends on the patterns alone, so it serves any matrices that have them. All its functions
/// are collective. One rank has one stage, and keeps the matrices' own numbering.
class Panels {
 public:
  Panels(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b, const BlockMatrix& c,
         Index copy_bytes);

  int stages() const { return a_ ? a_->stages() : 1; }

  /// The index of all the stages' blocks, with what the filter needs.
  Factors index(const BlockMatrix& a, const BlockMatrix& b, const MultiplyOptions& options);

  /// Submits the stage's messages.
  Factors fetch(int stage, const Factors& index, const BlockMatrix& a, const BlockMatrix& b) const;

  BlockMatrix to_local(const BlockMatrix& c) const;
  /// The result has the blockings and the symmetry of `like`.
  BlockMatrix to_global(const BlockMatrix& local, const BlockMatrix& like) const;

 private:
  ProcessGrid grid_;
  std::optional<Numbering> rows_;
  std::optional<Numbering> columns_;
  std::optional<Numbering> k_;
  std::optional<IncomingFactor> a_;
  std::optional<IncomingFactor> b_;
  Vector<int> first_columns_;
};

}  // namespace runnel::blocksparse::internal
