#pragma once

#include "apps/blocksparse/input.hpp"

namespace runnel::apps {

Json to_json(const blocksparse::internal::TimeSplit& split);

// Every rank of the grid must call each of these.

/// The record's rate is that of the fastest repetition.
Record multiply_record(const ProcessGrid& grid, const BlocksparseInput& input,
                       const MultiplyProblem& problem, const blocksparse::internal::Timing& timing,
                       const MultiplyResult& result, const blocksparse::Checksums& sums);

/// Adds what the records of a multiply and of a purification have in common.
void describe_result(const ProcessGrid& grid, const BlocksparseInput& input,
                     const blocksparse::Totals& totals, const blocksparse::BlockMatrix& result,
                     Record& record);

/// Adds up the bytes of the matrix's values over all the ranks.
double stored_bytes(const ProcessGrid& grid, const blocksparse::BlockMatrix& matrix);

}  // namespace runnel::apps
