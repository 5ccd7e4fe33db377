// One throwing spelling of the CUDA and HIP runtimes.
#pragma once

#include "runnel/backends/build_info.hpp"
#include "runnel/support/error.hpp"

#if RUNNEL_BACKEND_HIP
#include "runnel/backends/hip/api.hpp"
#else
#include "runnel/backends/cuda/api.hpp"
#endif

namespace runnel::backend::gpu {

using Status = RUNNEL_GPU(Error_t);
using NativeStream = RUNNEL_GPU(Stream_t);

inline void check(Status status, const char* action) {
  if (status == RUNNEL_GPU(Success)) return;
  static_cast<void>(RUNNEL_GPU(GetLastError)());  // Or Kokkos would report it again.
  throw EnvironmentError(std::string(action) + " failed: " + RUNNEL_GPU(GetErrorString)(status));
}

}  // namespace runnel::backend::gpu

#define RUNNEL_GPU_CALL(name, ...) \
  ::runnel::backend::gpu::check(RUNNEL_GPU(name)(__VA_ARGS__), #name)
