// Markers for code that the GPU compilers see, usable in headers that include no Kokkos.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define RUNNEL_FUNCTION __attribute__((host)) __attribute__((device)) inline
#define RUNNEL_DEVICE __attribute__((device)) __attribute__((always_inline)) inline
#else
/// Callable on the host and in kernels.
#define RUNNEL_FUNCTION inline
/// Callable only in kernels, and always inlined, so that its arrays stay in registers.
#define RUNNEL_DEVICE __attribute__((always_inline)) inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define RUNNEL_DEVICE_PASS 1
#define RUNNEL_UNROLL _Pragma("unroll")
#else
#define RUNNEL_DEVICE_PASS 0
#define RUNNEL_UNROLL
#endif
