// What a MultiplyPlan keeps, and whether it still holds.
#pragma once

#include "runnel/blocksparse/distribution/panels.hpp"
#include "runnel/blocksparse/local_multiply.hpp"

namespace runnel::blocksparse::internal {

struct Plan {
  Panels panels;
  LocalPlan local = {};
};

/// A plan, with all that it was made from.
class KeptPlan {
 public:
  KeptPlan(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
           const BlockMatrix& c, const MultiplyOptions& options);

  /// Collective. Whether every rank's plan serves these too; a null plan serves none.
  static bool serves(const KeptPlan* kept, const ProcessGrid& grid, const BlockMatrix& a,
                     const BlockMatrix& b, const BlockMatrix& c, const MultiplyOptions& options);

  Plan plan;

 private:
  const GridLanes* lanes_;
  std::array<BlockMatrix, 3> indices_;
  MultiplyOptions options_;
};

}  // namespace runnel::blocksparse::internal
