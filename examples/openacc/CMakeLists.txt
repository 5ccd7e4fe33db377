if(NOT "CUDA" IN_LIST Kokkos_DEVICES AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(on_the_host "-fopenacc -foffload=disable")
endif()
set(RUNNEL_OPENACC_FLAGS "${on_the_host}" CACHE STRING "The compiler's flags for the OpenACC example")
if(NOT RUNNEL_OPENACC_FLAGS)
  return()
endif()

# As a shared library, it is compiled and linked by the host's compiler, and not through nvcc.
separate_arguments(flags NATIVE_COMMAND "${RUNNEL_OPENACC_FLAGS}")
add_library(openacc_regions SHARED regions.cpp)
target_compile_options(openacc_regions PRIVATE ${flags})
target_link_options(openacc_regions PRIVATE ${flags})
# Clang's tools would stop at those flags.
set_target_properties(openacc_regions PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(openacc_lane main.cpp)
target_link_libraries(openacc_lane PRIVATE Runnel::core openacc_regions)
