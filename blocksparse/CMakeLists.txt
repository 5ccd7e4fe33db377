runnel_library(blocksparse
  KERNELS multiply.cpp dense/dense.cpp dense/dense_copies.cpp dense/depths.cpp
          distribution/exchange.cpp distribution/panels.cpp kernels/matrix_unit_kernel.cpp
          kernels/packing.cpp kernels/register_kernel.cpp kernels/stack_kernels.cpp
          matrix/algebra.cpp matrix/filter.cpp matrix/matrix.cpp matrix/measures.cpp
          matrix/selection.cpp symbolic/pattern.cpp symbolic/stacks.cpp
          $<$<STREQUAL:${RUNNEL_PLATFORM},cpu>:kernels/cpu_kernel.cpp>
  PLAIN purify.cpp statistics.cpp benchmark/benchmark.cpp benchmark/footprint.cpp
        benchmark/generator.cpp benchmark/presets.cpp dense/dense_plan.cpp
        distribution/ownership.cpp io/block_sizes.cpp io/matrix_market.cpp io/perf_file.cpp
  LINKS Runnel::core)
