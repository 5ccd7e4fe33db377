// Launching blocks of GPU threads. Include backends/blocks.hpp.
#pragma once

#include <algorithm>

#include "runnel/backends/gpu/block.hpp"

namespace runnel::backend {
namespace gpu {

// NVIDIA's cards for graphics and inference hold fewer threads and blocks on a multiprocessor.
// ptxas drops a launch bound that asks for more, with a warning for each kernel.
inline constexpr bool is_compute_card =
    RUNNEL_SM < 75 || RUNNEL_SM == 80 || (RUNNEL_SM >= 90 && RUNNEL_SM < 110);
inline constexpr int resident_threads = is_compute_card ? 2048 : RUNNEL_SM == 75 ? 1024 : 1536;
inline constexpr int resident_blocks = is_compute_card ? 32 : RUNNEL_SM < 89 ? 16 : 24;
template <class Kernel>
inline constexpr int min_blocks_of = std::min({Kernel::min_blocks, resident_blocks,
                                               resident_threads / Kernel::max_threads});

// HIP reads a second launch bound as wavefronts for each SIMD unit, so AMD gets the first alone.
template <class Kernel>
__global__ void
#ifdef __CUDACC__
__launch_bounds__(Kernel::max_threads, min_blocks_of<Kernel>)
#else
__launch_bounds__(Kernel::max_threads)
#endif
    run_blocks(const Kernel kernel) {
  kernel(Block());
}

/// Tells Kokkos Tools of a kernel that Kokkos did not launch.
class ToolsLabel {
 public:
  ToolsLabel(const ExecutionSpace& space, const char* label) {
    if (!Kokkos::Tools::profileLibraryLoaded()) return;
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(space), &id_);
  }
  ToolsLabel(const ToolsLabel&) = delete;
  ToolsLabel& operator=(const ToolsLabel&) = delete;
  ~ToolsLabel() {
    if (Kokkos::Tools::profileLibraryLoaded()) Kokkos::Tools::endParallelFor(id_);
  }

 private:
  std::uint64_t id_ = 0;
};

}  // namespace gpu

template <class Kernel>
void launch(const ExecutionSpace& space, void* native_stream, const char* label, const Grid& grid,
            Kernel kernel) {
  if (grid.blocks == 0) return;
  const gpu::ToolsLabel tools_label(space, label);
  const auto* entry = reinterpret_cast<const void*>(&gpu::run_blocks<Kernel>);
  const auto stream = static_cast<gpu::NativeStream>(native_stream);
  const dim3 blocks(static_cast<unsigned>(grid.blocks));
  const dim3 threads(static_cast<unsigned>(grid.threads));
  const auto shared_bytes = static_cast<unsigned>(grid.shared_bytes);

  static unsigned shared_bytes_allowed = 48 << 10;
  if (shared_bytes > shared_bytes_allowed) {
    RUNNEL_GPU_CALL(FuncSetAttribute, entry, RUNNEL_GPU(FuncAttributeMaxDynamicSharedMemorySize),
                    static_cast<int>(shared_bytes));
    shared_bytes_allowed = shared_bytes;
  }
  if (grid.resident_together) {
    void* arguments = &kernel;
    RUNNEL_GPU_CALL(LaunchCooperativeKernel, entry, blocks, threads, &arguments, shared_bytes,
                    stream);
  } else {
    gpu::run_blocks<<<blocks, threads, shared_bytes, stream>>>(kernel);
    // HIP also keeps an event's "not ready" as the last error.
    const gpu::Status status = RUNNEL_GPU(GetLastError)();
    if (status != RUNNEL_GPU(ErrorNotReady)) gpu::check(status, label);
  }
}

}  // namespace runnel::backend
