// Which blocks of A and B each rank of a multiply needs, and in which stage.
//
// Rank (p, q) needs A(i, k) of its process row only if row k of B has a block in its process
// column, and the other way round. A's blocks travel along the process row, and B's along the
// column.
#pragma once

#include "runnel/blocksparse/distribution/numbering.hpp"
#include "runnel/blocksparse/distribution/shipment.hpp"

namespace runnel::blocksparse::internal {

struct Routing {
  // A shipment for each stage.
  std::vector<Shipment> of_a;
  std::vector<Shipment> of_b;
  Numbering k;  ///< It has the ks for which this rank gets blocks.
};

/// Collective, and it waits three times. If any rank has blocks that are another's, all throw
/// UsageError.
Routing route_blocks(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                     const BlockMatrix& c, Index copy_bytes);

}  // namespace runnel::blocksparse::internal
