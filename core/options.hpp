#pragma once

#include <cstddef>
#include <string>

#include "runnel/backends/streams.hpp"

namespace runnel {

using backend::StreamOrder;

enum class Priority { normal, high };

/// Tuned kernels use the vendor's BLAS and the card's own instructions; portable ones, only Kokkos.
enum class Kernels { tuned, portable };

struct RuntimeOptions {
  /// Runs every task after the one submitted before it, so that overlap's gain can be measured.
  bool one_lane = false;
  Kernels kernels = Kernels::tuned;
  /// Hands MPI device pointers where there are no peer copies, instead of staging through pinned
  /// memory. An MPI that cannot take them crashes.
  bool gpu_aware_mpi = false;
  /// Where the trace goes; none if empty. With several ranks, ".RANK" goes before the extension.
  std::string trace_file;
  /// Keeps each task's times for `Runtime::timeline`, as a trace does.
  bool keep_timeline = false;
  /// A wait in which no task finishes for this long throws HangError. Zero turns that off.
  double watchdog_seconds = 600;
  /// `submit` blocks while a lane has this many unfinished tasks.
  std::size_t max_pending_tasks = 4096;
  /// Longer messages are cut into chunks of this size, a multiple of 8.
  std::size_t message_chunk_bytes = std::size_t{1} << 30;
  /// How the host back end orders its simulated streams.
  StreamOrder stream_order = StreamOrder::eager;
  unsigned stream_seed = 0;
  /// Ranks on one node copy from device to device.
  bool peer_copies = true;
  /// On the host back end, device buffers take a GPU's routes, over shared memory. It is for tests.
  bool simulate_device_memory = false;
};

}  // namespace runnel
