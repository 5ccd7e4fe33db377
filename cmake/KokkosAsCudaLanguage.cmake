# A Kokkos that was built with CUDA as a CMake language gives its flags to .cu files alone, and
# leaves the architecture and the runtime library to CMake. Runnel's kernels are in C++ files, so
# they get here what any other Kokkos would give them.
if(Kokkos_COMPILE_LANGUAGE STREQUAL "CUDA")
  foreach(_runnel_property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS)
    get_property(_runnel_flags TARGET Kokkos::kokkoscore PROPERTY ${_runnel_property})
    string(REPLACE "LANGUAGE:CUDA>" "LANGUAGE:CXX,CUDA>" _runnel_flags "${_runnel_flags}")
    set_property(TARGET Kokkos::kokkoscore PROPERTY ${_runnel_property} "${_runnel_flags}")
  endforeach()
  set(_runnel_flags -arch=sm_${Kokkos_CUDA_ARCHITECTURES})
  target_compile_options(Kokkos::kokkoscore INTERFACE $<$<COMPILE_LANGUAGE:CXX>:${_runnel_flags}>)
  target_link_options(Kokkos::kokkoscore INTERFACE $<$<LINK_LANGUAGE:CXX>:${_runnel_flags}>)
  target_link_libraries(Kokkos::kokkoscore INTERFACE CUDA::cudart)
  kokkos_compilation(GLOBAL)
endif()
