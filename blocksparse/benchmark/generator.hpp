// The random matrices of DBCSR's performance driver, bit for bit.
#pragma once

#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/io/perf_file.hpp"

namespace runnel::blocksparse::internal {

/// Generates this rank's part of the operands, and uploads it.
Problem generate_problem(const ProcessGrid& grid, const PerfCase& perf);

Footprint footprint_of(const PerfCase& perf);

}  // namespace runnel::blocksparse::internal
