#pragma once

#include "runnel/blocksparse/benchmark/generator.hpp"

/// A square multiply of DBCSR's random matrices with blocks of these sizes along each side.
inline runnel::blocksparse::internal::PerfCase square_case(const std::vector<int>& sizes,
                                                           double occupancy) {
  runnel::blocksparse::internal::PerfCase perf;
  perf.m_sizes = perf.n_sizes = perf.k_sizes = sizes;
  perf.sparsity_a = perf.sparsity_b = 1 - occupancy;
  perf.sparsity_c = 0.999999;
  return perf;
}
