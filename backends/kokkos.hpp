// Kokkos, with the differences between its versions and its back ends in one place.
#pragma once

#include <Kokkos_Core.hpp>

namespace runnel {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using DeviceSpace = ExecutionSpace::memory_space;

namespace backend {

#if defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
inline ExecutionSpace execution_space_on(void* stream) {
  return ExecutionSpace(static_cast<cudaStream_t>(stream));
}
#elif defined(KOKKOS_ENABLE_HIP)
#if KOKKOS_VERSION >= 40000
using PinnedSpace = Kokkos::HIPHostPinnedSpace;
#else
using PinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#endif
inline ExecutionSpace execution_space_on(void* stream) {
  return ExecutionSpace(static_cast<hipStream_t>(stream));
}
#else
using PinnedSpace = Kokkos::HostSpace;
inline ExecutionSpace execution_space_on(void* /*stream*/) { return {}; }
#endif

/// Kokkos is told the device, since its own guess depends on the launcher's variables.
inline void initialize_kokkos(int device) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(device).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = device;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

}  // namespace backend
}  // namespace runnel
