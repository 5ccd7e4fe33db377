// Launching blocks of simulated wavefronts. Include backends/blocks.hpp.
#pragma once

#include "runnel/backends/devices.hpp"
#include "runnel/backends/gpu/block.hpp"
#include "runnel/backends/residency.hpp"
#include "runnel/support/error.hpp"

namespace runnel::backend {

template <class Kernel>
void launch(const ExecutionSpace& space, void* /*stream*/, const char* label, const Grid& grid,
            const Kernel& kernel) {
  if (grid.shared_bytes > device_limits().shared_bytes_per_block ||
      (grid.resident_together && grid.blocks > most_resident_blocks()))
    throw UsageError(std::string("a card would refuse the launch of ") + label);
  const wavefronts::Launch whole{grid.blocks, grid.threads, grid.shared_bytes};
  const std::function<void()> thread = [&] { kernel(Block()); };
  if (grid.resident_together) return wavefronts::run(whole, {0, grid.blocks}, thread);
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(label, Policy(space, 0, grid.blocks), [&](Index index) {
    wavefronts::run(whole, {index, index + 1}, thread);
  });
}

}  // namespace runnel::backend
