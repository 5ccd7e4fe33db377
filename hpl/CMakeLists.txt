runnel_library(hpl
  KERNELS lu.cpp panel.cpp random_system.cpp rows.cpp
  PLAIN benchmark.cpp exposure.cpp input.cpp memory_plan.cpp refinement.cpp report.cpp
  LINKS Runnel::core)
