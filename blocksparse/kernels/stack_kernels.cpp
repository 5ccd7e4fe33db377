// The choice of a stack's kernel.
#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {

void run_stack(DeviceContext& device, int shape, [[maybe_unused]] bool matrix_instructions,
               Stack stack) {
  if (device.kernels() == Kernels::portable) return run_portably(device, shape, stack);
  if constexpr (backend::MatrixUnit::available) {
    if (matrix_instructions) return run_on_matrix_unit(device, shape, stack);
  } else if constexpr (!build::has_gpu) {
    if (matrix_instructions) return run_on_cpu(device, stack);
  }
  run_in_registers(device, shape, stack);
}

}  // namespace runnel::blocksparse::internal
