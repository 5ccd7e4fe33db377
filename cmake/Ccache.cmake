# Makes CMAKE_CXX_COMPILER_LAUNCHER=ccache work with the GPU compilers.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$" OR NOT RUNNEL_PLATFORM STREQUAL "nvidia")
  return()
endif()

# `nvcc -E` shows only a file's device side, so the key is made from the list of headers instead.
# ccache sees the host compiler, and has to be told that the toolkit matters too.
set(settings "CCACHE_DEPEND=1 CCACHE_EXTRAFILES='${RUNNEL_NVCC}'")

# Kokkos' rule swaps the host compiler for nvcc only if no launcher stands between the two. So
# ccache goes first, and runs that rule on a miss.
get_property(kokkos_rule GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
if(kokkos_rule)
  string(APPEND settings " CCACHE_PREFIX='${kokkos_rule}'")
endif()
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "env ${settings}")
