// Counting a multiply's products, and cutting its rows into batches of bounded memory.
#pragma once

#include "runnel/blocksparse/statistics.hpp"
#include "runnel/blocksparse/symbolic/stacks.hpp"

namespace runnel::blocksparse::internal {

struct Batches {
  std::vector<Batch> batches;
  Vector<Index> product_starts;  ///< For each block of C, the number of products before its own.
  Statistics statistics;
};

/// Each batch's stacks take about `batch_bytes`, or those of a few rows if that is more. It waits.
Batches plan_batches(Runtime& runtime, const Factors& factors, const BlockMatrix& c, Addend addend,
                     Index batch_bytes);

}  // namespace runnel::blocksparse::internal
