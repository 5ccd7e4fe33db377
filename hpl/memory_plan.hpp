// Where a rank's part of the matrix lives. What the device cannot hold stays in pinned host memory.
#pragma once

#include "runnel/hpl/distribution.hpp"
#include "runnel/hpl/plan.hpp"

namespace runnel::hpl::internal {

/// For the rank with the largest part.
struct MemoryPlan {
  /// The last of a rank's columns, since those are updated most often.
  Index resident_columns = 0;
  bool offloads = false;
  double device_bytes = 0;
  double host_bytes = 0;
  /// One for the look-ahead, and one for each step that columns on the host may fall behind.
  Index step_slots = 2;
  Index step_width = 1;  ///< Of the widest step.
};

/// The device's share may still exceed the budget, if even the workspace does.
MemoryPlan plan_memory(const Problem& problem, double device_budget, bool all_on_host);

/// What a device's free memory leaves for LU, after the BLAS and kernels that load on first use.
double device_budget(double free_bytes);

/// Long columns start on 128-byte lines, and never a large power of two apart, which caches
/// dislike.
inline Index padded(Index rows) { return rows < 128 ? rows : round_up<Index>(rows, 64) + 32; }

/// Columns on the host pass through this many buffers on the device, each of this many columns.
inline constexpr int stream_slots = 3;
inline Index columns_per_slot(Index local_columns) {
  return smaller<Index>(1024, ceil_div<Index>(local_columns + 1, 32));
}

}  // namespace runnel::hpl::internal
