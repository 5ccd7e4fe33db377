runnel_library(hpl
  KERNELS lu.cpp panel.cpp random_system.cpp rows.cpp
  PLAIN benchmark.cpp input.cpp report.cpp
  LINKS Runnel::core)
