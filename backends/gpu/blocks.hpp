// Blocks of GPU threads. Include backends/blocks.hpp.
#pragma once

#include <algorithm>

#include "runnel/backends/gpu/api.hpp"

#define RUNNEL_VECTORIZE

namespace runnel::backend {

/// Threads shuffle within groups of this many: a warp on NVIDIA, half a wavefront on AMD.
inline constexpr int group_size = 32;

class Block {
 public:
  static RUNNEL_DEVICE Index index() { return blockIdx.x; }
  static RUNNEL_DEVICE Index count() { return gridDim.x; }
  static RUNNEL_DEVICE int thread() { return static_cast<int>(threadIdx.x); }
  static RUNNEL_DEVICE int threads() { return static_cast<int>(blockDim.x); }
  static RUNNEL_DEVICE void barrier() { __syncthreads(); }

  template <class T>
  static RUNNEL_DEVICE T* shared() {
    extern __shared__ double2 memory[];
    return reinterpret_cast<T*>(memory);
  }

  /// Reads values[index] from global memory that the kernel does not write. Left to itself, nvcc
  /// merges the index into the pointer's own offset, and spends four instructions on each address.
  static RUNNEL_DEVICE double read(const double* values, unsigned index) {
#ifdef __CUDACC__
    double value;
    asm("{ .reg .u64 at; mad.wide.u32 at, %2, 8, %1; ld.global.nc.f64 %0, [at]; }"
        : "=d"(value)
        : "l"(values), "r"(index));
    return value;
#else
    return values[index];
#endif
  }

  /// Stores a value that is not read soon, without pushing others out of the cache.
  static RUNNEL_DEVICE void write_once(double* at, double value) {
#ifdef __CUDACC__
    __stcs(at, value);
#else
    *at = value;
#endif
  }

  // A group's threads are its members, numbered from 0, and all must call these together.
  // `from_member` gives that member's value, and `from_partner` the value of the member whose
  // number differs from the caller's in the given bits. `ballot` sets the bit of each member that
  // votes yes.
#ifdef __CUDACC__
  static RUNNEL_DEVICE void group_barrier() { __syncwarp(); }
  template <class T>
  static RUNNEL_DEVICE T from_member(T value, int member) {
    return __shfl_sync(~0U, value, member);
  }
  template <class T>
  static RUNNEL_DEVICE T from_partner(T value, int distance) {
    return __shfl_xor_sync(~0U, value, distance);
  }
  static RUNNEL_DEVICE std::uint32_t ballot(bool vote) { return __ballot_sync(~0U, vote); }
#else
  static RUNNEL_DEVICE void group_barrier() { __threadfence_block(); }  // It runs in lockstep.
  template <class T>
  static RUNNEL_DEVICE T from_member(T value, int member) {
    return __shfl(value, member, group_size);
  }
  template <class T>
  static RUNNEL_DEVICE T from_partner(T value, int distance) {
    return __shfl_xor(value, distance, group_size);
  }
  static RUNNEL_DEVICE std::uint32_t ballot(bool vote) {
    return static_cast<std::uint32_t>(__ballot(vote) >> (__lane_id() & group_size));
  }
#endif

  /// The earlier name of `from_member`.
  template <class T>
  static RUNNEL_DEVICE T from_lane(T value, int member) {
    return from_member(value, member);
  }

  static RUNNEL_DEVICE std::uint32_t group_max(std::uint32_t value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, value);
#else
    RUNNEL_UNROLL
    for (int distance = group_size / 2; distance > 0; distance /= 2) {
      value = larger(value, from_partner(value, distance));
    }
    return value;
#endif
  }
};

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
