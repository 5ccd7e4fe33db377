#pragma once

#include "blocksparse/generator.hpp"

/// A square multiply of DBCSR's random matrices with blocks of one size.
inline runnel::blocksparse::Problem uniform_problem(const runnel::ProcessGrid& grid,
                                                    int blocks_along, int size, double occupancy) {
  runnel::blocksparse::PerfCase perf;
  perf.m_sizes = perf.n_sizes = perf.k_sizes = std::vector(blocks_along, size);
  perf.sparsity_a = perf.sparsity_b = 1 - occupancy;
  perf.sparsity_c = 0.999999;
  return generate_problem(grid, perf);
}
