runnel_library(blocksparse
  KERNELS algebra.cpp dense.cpp dense_copies.cpp depths.cpp exchange.cpp filter.cpp matrix.cpp
          matrix_unit_kernel.cpp measures.cpp multiply.cpp packing.cpp panels.cpp pattern.cpp
          register_kernel.cpp selection.cpp stack_kernels.cpp stacks.cpp
          $<$<STREQUAL:${RUNNEL_PLATFORM},cpu>:cpu_kernel.cpp>
  PLAIN benchmark.cpp block_sizes.cpp dense_plan.cpp footprint.cpp generator.cpp
        host_footprint.cpp host_matrix.cpp matrix_market.cpp ownership.cpp perf_file.cpp presets.cpp
        purify.cpp statistics.cpp verification.cpp
  LINKS Runnel::core)
