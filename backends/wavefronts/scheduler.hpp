// Runs blocks of GPU threads on one CPU thread, so that tests can try the tuned kernels as an AMD
// card would run them. Each GPU thread is a fiber, which runs until it must wait for others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "runnel/support/index.hpp"

namespace runnel::backend::wavefronts {

inline constexpr int width = 64;

struct Launch {
  Index blocks;
  int threads;
  std::size_t shared_bytes;
};

/// Runs these blocks of the launch together. Throws UsageError if their threads deadlock.
void run(const Launch& launch, Range blocks, const std::function<void()>& kernel);

// The rest is for the kernel.

struct Place {
  Launch launch;
  Index block;
  int thread;
  void* shared_memory;  ///< It starts as NaNs.
};

const Place& here();

/// Which threads must arrive. The two halves of a wavefront may take different branches.
enum class Party { half_wavefront, wavefront, block };

struct Offer {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
};

/// Waits for those of the party that have not returned from the kernel. Gives the latest offer of
/// each lane of the wavefront, which holds until the caller next waits.
const Offer* meet(Party party, Offer offer = {});

/// For a thread that polls memory.
void let_others_run();

}  // namespace runnel::backend::wavefronts
