// The random matrices of DBCSR's performance driver, bit for bit.
#pragma once

#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/io/perf_file.hpp"

namespace runnel::blocksparse::internal {

/// This rank's part, on the device.
Problem generate_problem(const ProcessGrid& grid, const PerfCase& perf);

Footprint footprint_of(const PerfCase& perf);

}  // namespace runnel::blocksparse::internal
