# The edits that Kokkos 3.4.01 needs for today's cards and toolkits, and for non-blocking streams.

# Replaces each match of `pattern` in a file under `kokkos_source`; finding none is an error.
function(edit file pattern replacement)
  file(READ ${kokkos_source}/${file} before)
  string(REGEX REPLACE "${pattern}" "${replacement}" after "${before}")
  if(NOT before MATCHES "${pattern}")
    message(FATAL_ERROR "Cannot adapt Kokkos: ${file} has nothing that matches '${pattern}'")
  endif()
  file(WRITE ${kokkos_source}/${file} "${after}")
endfunction()

# Its list of cards ends in 2020. One spare entry for each vendor is pointed at the target's card.
if(RUNNEL_PLATFORM STREQUAL "nvidia")
  edit(cmake/kokkos_arch.cmake "sm_86" "${RUNNEL_ARCHITECTURE}")
  list(APPEND kokkos_options -DKokkos_ARCH_AMPERE86=ON)
  # CUDA 12 has dropped the architecture that the wrapper falls back on.
  edit(bin/nvcc_wrapper "sm_35" "${RUNNEL_ARCHITECTURE}")
elseif(RUNNEL_PLATFORM STREQUAL "amd")
  edit(cmake/kokkos_arch.cmake "gfx908" "${RUNNEL_ARCHITECTURE}")
  list(APPEND kokkos_options -DKokkos_ARCH_VEGA908=ON)
endif()

set(cuda core/src/Cuda/Kokkos_Cuda)
set(hip core/src/HIP/Kokkos_HIP)

# From GCC 13, the standard headers no longer bring uint32_t with them.
edit(core/src/impl/Kokkos_MemoryPool.cpp "#include <ostream>" "#include <cstdint>\n#include <ostream>")

# The half-precision conversions for CUDA 11.1 and later do not compile; the older ones do.
edit(${cuda}_Half.hpp "CUDA_VERSION < 11100" "1")

# A table of cache sizes throws for the cards that it does not list. They get Ampere's entry.
edit(${cuda}_BlockSize_Deduction.hpp "Kokkos::Impl::throw_runtime_exception\\([^)]*\\)" "return 8")

# It asks for the most shared memory, at start-up and for each team kernel, which shrinks the L1
# cache. Like Kokkos 4, leave the split to the driver.
edit(${cuda}_Instance.cpp "cudaDeviceSetCacheConfig\\(cudaFuncCachePreferShared\\)" "")
edit(${cuda}_KernelLaunch.hpp "#ifndef KOKKOS_ARCH_KEPLER(\n +// On Kepler the L1)" "#if 0\\1")

# Its package holds copies of the toolkit's targets, which are incomplete under CMake 4.
edit(cmake/Modules/FindTPLCUDA.cmake "KOKKOS_EXPORT_IMPORTED_TPL\\(CUDA::cudart\\)"
     "KOKKOS_APPEND_CONFIG_LINE(\"FIND_DEPENDENCY(CUDAToolkit)\")")
edit(cmake/Modules/FindTPLCUDA.cmake "KOKKOS_EXPORT_IMPORTED_TPL\\(CUDA::cuda_driver\\)" "")

# The wrapper runs nvcc a second time to list a file's headers. One run can do both.
edit(bin/nvcc_wrapper "depfile_output_arg=\"-o " "depfile_output_arg=\"-MF ")
edit(bin/nvcc_wrapper "nvcc_depfile_command=(\".nvcc_command) -M " "nvcc_command=\\1 -MD ")

# A newer card can run an older card's build from its PTX.
edit(${cuda}_Instance.cpp "compiled_major != cudaProp.major \\|\\| compiled_minor > cudaProp.minor"
     "m_cudaArch > 100 * cudaProp.major + 10 * cudaProp.minor")

# CUDA 12 and 13 changed three signatures.
edit(${cuda}_Graph_Impl.hpp "cudaGraphInstantiate\\([^)]*\\)"
     "cudaGraphInstantiateWithFlags(&m_graph_exec, m_graph, 0)")
if(CUDAToolkit_VERSION_MAJOR GREATER 12)
  edit(${cuda}_Graph_Impl.hpp "&cuda_node, 1" "&cuda_node, nullptr, 1")
  edit(${cuda}Space.cpp "bytes, space.cuda_device\\(\\),"
       "bytes, cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}, 0,")
endif()

# A scan's total is read through the null stream, which does not wait for a non-blocking one.
edit(${cuda}_Parallel.hpp "(#ifdef [A-Z_]+\n +if \\(m_run_serial\\)\n +DeepCopy)"
     "m_policy.space().fence();\n\\1")
edit(${hip}_Parallel_Range.hpp "(const int size = Base::)" "Base::m_policy.space().fence(); \\1")

# Reduction flags are cleared on the null stream, which races with a non-blocking one.
edit(${cuda}_Instance.cpp "cudaMemset\\((m_scratchFlags[^)]*)\\)" "cudaMemsetAsync(\\1, m_stream)")
edit(${hip}_Instance.cpp "hipMemset\\((m_scratchFlags[^)]*)\\)" "hipMemsetAsync(\\1, m_stream)")

# On AMD every stream reduces and scans in the default one's buffer, so two at once would collide.
foreach(policy Range MDRange Team)
  edit(${hip}_Parallel_${policy}.hpp "(::)?Kokkos::Experimental::Impl::hip_internal_(scratch_[a-z]+)"
       "m_policy.space().impl_internal_space_instance()->\\2")
endforeach()
