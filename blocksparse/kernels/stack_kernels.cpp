// The choice of a stack's kernel, and the portable one.
#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/kernels/tile_kernel.hpp"
#include "runnel/blocksparse/matrix/teams.hpp"

namespace runnel::blocksparse::internal {
namespace {

constexpr int segment_width = 4;

/// A few columns of one row of a tile. Their sums stay in registers through all the products.
KOKKOS_INLINE_FUNCTION void multiply_segment(const Stack& stack, const Tile& tile, int row,
                                             int first_column) {
  const int width = smaller(tile.columns - first_column, +segment_width);
  double sums[segment_width] = {};
  for (int p = 0; p < tile.products; ++p) {
    const Product product = stack.products(tile.first_product + p);
    const int depth = product.depth;
    const double* a = &stack.a(product.a + tile.row + row);
    const double* b = &stack.b(product.b + Index{tile.column + first_column} * depth);
    for (int k = 0; k < depth; ++k, a += tile.block_rows) {
      // A narrow segment repeats its last column, which is cheaper than a branch.
      for (int j = 0; j < segment_width; ++j) sums[j] += *a * b[smaller(j, width - 1) * depth + k];
    }
  }
  for (int j = 0; j < segment_width; ++j) {
    if (j >= width) break;
    const int place = row + (first_column + j) * tile.block_rows;
    const double old =
        tile.old_c == Structure::absent ? 0 : stack.beta * stack.old_c(tile.old_c + place);
    stack.c(tile.c + place) = old + stack.alpha * sums[j];
  }
}

void run_portably(DeviceContext& device, int shape, const Stack& stack) {
  const int most_rows = (shape / size_classes + 1) * size_step;
  const int most_segments = (shape % size_classes + 1) * size_step / segment_width;
  const int threads = threads_for(most_rows * most_segments, 32, 256);
  Kokkos::parallel_for(
      "portable stack", device.teams(rows_of(stack.tiles), threads),
      KOKKOS_LAMBDA(const Team& team) {
        const Tile tile = stack.tiles(team.league_rank());
        const int segments = tile.rows * ceil_div<int>(tile.columns, +segment_width);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, segments), [&](int segment) {
          multiply_segment(stack, tile, segment % tile.rows, segment / tile.rows * segment_width);
        });
      });
}

}  // namespace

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
