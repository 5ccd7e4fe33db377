// A block of GPU threads, as a kernel sees it. Include backends/blocks.hpp.
#pragma once

#include <cstdint>

#include "runnel/backends/build_info.hpp"
#include "runnel/support/index.hpp"

#if RUNNEL_SIMULATED_WAVEFRONTS
#include "runnel/backends/wavefronts/built_ins.hpp"
#else
#include "runnel/backends/gpu/api.hpp"

namespace runnel::backend {

RUNNEL_DEVICE void* shared_memory() {
  extern __shared__ double2 memory[];
  return memory;
}

}  // namespace runnel::backend
#endif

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
    return static_cast<T*>(shared_memory());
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

}  // namespace runnel::backend
