#pragma once

#include "apps/blocksparse/input.hpp"

namespace runnel::apps {

// All are collective.

/// At the rate of the best repetition.
Record multiply_record(const ProcessGrid& grid, const BlocksparseInput& input,
                       const blocksparse::internal::Problem& problem,
                       const blocksparse::internal::Timing& timing,
                       const blocksparse::internal::Result& result,
                       const blocksparse::Checksums& sums);

/// Adds what the records of a multiply and of a purification have in common.
void describe_result(const ProcessGrid& grid, const BlocksparseInput& input,
                     const blocksparse::Totals& totals, const blocksparse::BlockMatrix& result,
                     Record& record);

/// Of the values, on all ranks.
double stored_bytes(const ProcessGrid& grid, const blocksparse::BlockMatrix& matrix);

}  // namespace runnel::apps
