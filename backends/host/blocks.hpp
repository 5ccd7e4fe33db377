// Blocks of one thread each, spread over the host's cores. Include backends/blocks.hpp.
#pragma once

#include <vector>

#include "runnel/support/error.hpp"

/// Keeps a short loop whole for the vectoriser, which would not see it once it was unrolled.
#define RUNNEL_VECTORIZE _Pragma("GCC unroll 1")

namespace runnel::backend {

inline constexpr int group_size = 1;

class Block {
 public:
  Block(Index index, Index count, void* shared) : index_(index), count_(count), shared_(shared) {}

  Index index() const { return index_; }
  Index count() const { return count_; }
  static int thread() { return 0; }
  static int threads() { return 1; }
  static void barrier() {}
  static void group_barrier() {}

  template <class T>
  T* shared() const {
    return static_cast<T*>(shared_);
  }

  static double read(const double* values, unsigned index) { return values[index]; }
  static void write_once(double* at, double value) { *at = value; }

  template <class T>
  static T from_member(T value, int /*member*/) {
    return value;
  }
  template <class T>
  static T from_partner(T value, int /*distance*/) {
    return value;
  }
  /// The earlier name of `from_member`.
  template <class T>
  static T from_lane(T value, int member) {
    return from_member(value, member);
  }
  static std::uint32_t ballot(bool vote) { return vote ? 1 : 0; }
  static std::uint32_t group_max(std::uint32_t value) { return value; }

 private:
  Index index_;
  Index count_;
  void* shared_;
};

// Each kernel gets a second copy, so that one build is fast on new CPUs and still runs on old ones.
// Under AddressSanitizer the copy would only double the time to compile.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
template <class Kernel>
__attribute__((target("avx2,fma"), flatten)) void run_with_avx2(const Kernel& kernel, Block block) {
  kernel(block);
}

template <class Kernel>
void run_block(const Kernel& kernel, Block block) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return run_with_avx2(kernel, block);
  kernel(block);
}
#else
template <class Kernel>
void run_block(const Kernel& kernel, Block block) {
  kernel(block);
}
#endif

template <class Kernel>
void launch(const ExecutionSpace& space, void* /*stream*/, const char* label, const Grid& grid,
            const Kernel& kernel) {
  if (grid.resident_together && grid.blocks > 1) {
    throw UsageError("the host cannot keep several blocks resident together");
  }
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(label, Policy(space, 0, grid.blocks), [&](Index index) {
    thread_local std::vector<std::max_align_t> shared;
    shared.resize(ceil_div(grid.shared_bytes, sizeof(std::max_align_t)));
    run_block(kernel, Block(index, grid.blocks, shared.data()));
  });
}

}  // namespace runnel::backend
