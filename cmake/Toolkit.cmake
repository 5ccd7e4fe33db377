# Finds the GPU toolkit, and stops early if it cannot build the target. Sets RUNNEL_TOOLKIT.
if(RUNNEL_PLATFORM STREQUAL "nvidia")
  set(load_cuda_12 "Load CUDA 12 (module load cuda/12), or pass --cuda-12 to build.sh, which "
                   "installs 12.9 from conda-forge.")
  # Kokkos runs the nvcc on the PATH, so the libraries must come from that one's toolkit.
  find_program(RUNNEL_NVCC nvcc NO_CACHE)
  if(NOT RUNNEL_NVCC)
    message(FATAL_ERROR "Target ${RUNNEL_TARGET} needs nvcc on the PATH. " ${load_cuda_12})
  endif()
  find_package(CUDAToolkit REQUIRED)
  set(RUNNEL_TOOLKIT "CUDA ${CUDAToolkit_VERSION}")
  if(CUDAToolkit_VERSION_MAJOR GREATER 12
     AND (RUNNEL_COMPUTE_CAPABILITY LESS 75 OR RUNNEL_BACKEND STREQUAL "hip"))
    message(FATAL_ERROR "${RUNNEL_TOOLKIT} cannot build target ${RUNNEL_TARGET}. " ${load_cuda_12})
  endif()
  execute_process(COMMAND ${RUNNEL_NVCC} --dryrun -arch=${RUNNEL_ARCHITECTURE} -c empty.cu
                  RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
  if(refused)
    message(FATAL_ERROR "${RUNNEL_TOOLKIT} cannot build for ${RUNNEL_ARCHITECTURE}. Load a CUDA that "
                        "knows this card; `nvcc --list-gpu-code` lists those that one does.")
  endif()
elseif(RUNNEL_PLATFORM STREQUAL "amd")
  execute_process(COMMAND hipconfig --version OUTPUT_VARIABLE hip_version ERROR_QUIET)
  string(REGEX MATCH "[0-9]+\\.[0-9]+" hip_version "${hip_version}")
  set(RUNNEL_TOOLKIT "HIP ${hip_version}")
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(--offload-arch=${RUNNEL_ARCHITECTURE} RUNNEL_COMPILER_KNOWS_CARD)
  if(NOT RUNNEL_COMPILER_KNOWS_CARD)
    unset(RUNNEL_COMPILER_KNOWS_CARD CACHE)
    message(FATAL_ERROR "${RUNNEL_TOOLKIT} cannot build for ${RUNNEL_ARCHITECTURE}. Load a newer ROCm.")
  endif()
  # Clang warns when it declines to unroll a loop, which is only ever a hint here.
  add_compile_options(--offload-arch=${RUNNEL_ARCHITECTURE} -Wno-pass-failed)
  add_link_options(--offload-arch=${RUNNEL_ARCHITECTURE})
else()
  set(RUNNEL_TOOLKIT "OpenMP")
endif()
