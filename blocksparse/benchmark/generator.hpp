// The random matrices of DBCSR's performance driver, bit for bit.
#pragma once

#include "blocksparse/benchmark/benchmark.hpp"
#include "blocksparse/benchmark/footprint.hpp"
#include "blocksparse/io/perf_file.hpp"

namespace runnel::blocksparse {

/// This rank's part, on the device.
Problem generate_problem(const ProcessGrid& grid, const PerfCase& perf);

Footprint footprint_of(const PerfCase& perf);

}  // namespace runnel::blocksparse
