runnel_library(blocksparse
  KERNELS local_multiply.cpp multiply.cpp plan.cpp stack_multiply.cpp
          dense/coverage.cpp dense/dense.cpp dense/dense_copies.cpp dense/depths.cpp
          distribution/exchange.cpp distribution/identity.cpp distribution/incoming_factor.cpp
          distribution/numbering.cpp distribution/panels.cpp distribution/routing.cpp
          distribution/shipment.cpp distribution/stages.cpp
          kernels/matrix_unit_kernel.cpp kernels/packing.cpp kernels/portable_kernel.cpp kernels/register_kernel.cpp
          kernels/stack_kernels.cpp $<$<STREQUAL:${RUNNEL_PLATFORM},cpu>:kernels/cpu_kernel.cpp>
          matrix/algebra.cpp matrix/filter.cpp matrix/matrix.cpp matrix/measures.cpp
          matrix/selection.cpp symbolic/batches.cpp symbolic/pattern.cpp symbolic/stacks.cpp
  PLAIN purify.cpp statistics.cpp benchmark/benchmark.cpp benchmark/footprint.cpp
        benchmark/generator.cpp benchmark/presets.cpp dense/dense_plan.cpp
        distribution/ownership.cpp io/block_sizes.cpp io/matrix_market.cpp io/perf_file.cpp
  LINKS Runnel::core)
