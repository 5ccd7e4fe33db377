runnel_library(blocksparse
  KERNELS matrix.cpp multiply.cpp pattern.cpp stack_kernels.cpp stacks.cpp
  PLAIN benchmark.cpp generator.cpp perf_file.cpp
  LINKS Runnel::core)
