// Kernels written for blocks of threads, for what Kokkos teams lack: all of a card's shared memory,
// shuffles, and blocks that are resident together. On the host, a block is one thread.
//
// A kernel is a copyable struct with `static constexpr int max_threads` and `min_blocks` (for each
// multiprocessor; the two bound its registers) and `RUNNEL_DEVICE void operator()(Block) const`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runnel/backends/bits.hpp"
#include "runnel/backends/build_info.hpp"
#include "runnel/backends/kokkos.hpp"
#include "runnel/support/index.hpp"

namespace runnel::backend {

struct Grid {
  Index blocks = 1;
  int threads = 1;  ///< A multiple of `group_size`.
  std::size_t shared_bytes = 0;
  bool resident_together = false;  ///< Blocks may wait for each other; one for each multiprocessor.
};

}  // namespace runnel::backend

#if RUNNEL_BACKEND_CUDA || RUNNEL_BACKEND_HIP
#include "runnel/backends/gpu/blocks.hpp"
#elif RUNNEL_SIMULATED_WAVEFRONTS
#include "runnel/backends/wavefronts/blocks.hpp"
#else
#include "runnel/backends/host/blocks.hpp"
#endif

namespace runnel::backend {

/// Whether a block has many threads, which work in groups.
inline constexpr bool has_groups = group_size > 1;

}  // namespace runnel::backend
