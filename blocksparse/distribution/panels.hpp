// One factor of a distributed multiply, cut along k into a panel for each stage.
#pragma once

#include <optional>

#include "runnel/blocksparse/distribution/matrix_message.hpp"
#include "runnel/blocksparse/distribution/ownership.hpp"

namespace runnel::blocksparse::internal {

/// A's panels travel along the grid's rows, and B's along its columns.
class Panels {
 public:
  /// Collective.
  Panels(const ProcessGrid& grid, Side side, const BlockMatrix& matrix);

  int stages() const { return static_cast<int>(own_.size()); }

  /// Submits the panel's broadcast. Each stage's can be fetched once.
  BlockMatrix fetch(int stage);

 private:
  int root_of(int stage) const { return stage % peers_; }

  const ProcessGrid& grid_;
  const BlockMatrix& matrix_;
  Ranks& lane_;
  int peers_;
  int place_;
  std::vector<std::optional<BlockMatrix>> own_;
  std::vector<MatrixSize> sizes_;
};

/// Throws UsageError if this rank has blocks that are another's.
void require_own_blocks(const ProcessGrid& grid, const BlockMatrix& matrix);

}  // namespace runnel::blocksparse::internal
