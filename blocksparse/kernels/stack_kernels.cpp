// The choice of a stack's kernel, and the portable one.
#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/kernels/tile_kernel.hpp"
#include "runnel/core/device/team_gemm.hpp"

namespace runnel::blocksparse::internal {
namespace {

void run_portably(DeviceContext& device, const Stack& stack) {
  using Operand = runnel::internal::StridedView<const double>;
  Kokkos::parallel_for(
      "portable stack", device.teams(rows_of(stack.tiles), 128), KOKKOS_LAMBDA(const Team& team) {
        const Tile tile = stack.tiles(team.league_rank());
        const runnel::internal::StridedView<double> c(
            &stack.c(tile.c), Kokkos::LayoutStride(tile.rows, 1, tile.columns, tile.block_rows));
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, tile.rows * tile.columns), [&](int value) {
              const int place = value % tile.rows + value / tile.rows * tile.block_rows;
              c.data()[place] = tile.old_c == Structure::absent
                                    ? 0
                                    : stack.beta * stack.old_c(tile.old_c + place);
            });
        for (int p = 0; p < tile.products; ++p) {
          const Product product = stack.products(tile.first_product + p);
          const std::size_t depth = product.depth;
          const Operand a(&stack.a(product.a + tile.row),
                          Kokkos::LayoutStride(tile.rows, 1, depth, tile.block_rows));
          const Operand b(&stack.b(product.b + tile.column * depth),
                          Kokkos::LayoutStride(depth, 1, tile.columns, depth));
          team.team_barrier();
          runnel::internal::team_gemm<double>(team, stack.alpha, a, b, 1, c);
        }
      });
}

}  // namespace

void run_stack(DeviceContext& device, int shape, [[maybe_unused]] bool matrix_instructions,
               Stack stack) {
  if (device.kernels() == Kernels::portable) return run_portably(device, stack);
  if constexpr (backend::MatrixUnit::available) {
    if (matrix_instructions) return run_on_matrix_unit(device, shape, stack);
  } else if constexpr (!build::has_gpu) {
    if (matrix_instructions) return run_on_cpu(device, stack);
  }
  run_in_registers(device, shape, stack);
}

}  // namespace runnel::blocksparse::internal
