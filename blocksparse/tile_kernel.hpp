// What the tuned stack kernels share. They are compiled for each shape, so that a tile stays in
// registers through all its products; sizes within a shape, and every depth, are run-time values.
#pragma once

#include <utility>

#include "blocksparse/stacks.hpp"

namespace runnel::blocksparse {

using backend::Block;

/// `Lanes` threads take each tile.
template <int Lanes>
struct TileKernel : Stack {
  static constexpr int max_threads = build::has_gpu ? 128 : 1;
  static constexpr int tiles_per_block = max_threads / Lanes;
  static constexpr std::size_t shared_bytes = 0;

  static RUNNEL_DEVICE Index tile_index(Block block) {
    return block.index() * tiles_per_block + block.thread() / Lanes;
  }

  /// Each product's record is fetched while the one before it is multiplied.
  template <class Multiply>
  RUNNEL_DEVICE void for_each_product(const Tile& tile, const Multiply& multiply) const {
    if (tile.products == 0) return;
    Product next = products(tile.first_product);
    for (int p = 1; p <= tile.products; ++p) {
      const Product product = next;
      if (p < tile.products) next = products(tile.first_product + p);
      const auto depth = static_cast<int>(product.depth);
      multiply(a.data() + product.a + tile.row, b.data() + product.b + tile.column * depth, depth);
    }
  }

  RUNNEL_DEVICE void store(const Tile& tile, int i, int j, double sum) const {
    if (i >= tile.rows || j >= tile.columns) return;
    const int place = i + j * tile.block_rows;
    const double old = tile.old_c == Structure::absent ? 0 : old_c(tile.old_c + place);
    c(tile.c + place) = alpha * sum + beta * old;
  }
};

template <class Kernel>
void launch_on_tiles(DeviceContext& device, const Stack& stack) {
  const auto blocks = ceil_div<Index>(rows_of(stack.tiles), Kernel::tiles_per_block);
  device.launch("stack", {blocks, Kernel::max_threads, Kernel::shared_bytes}, Kernel{{stack}});
}

template <template <int Rows, int Columns> class Kernel, int... Shapes>
void launch_for_shape(DeviceContext& device, int shape, const Stack& stack,
                      std::integer_sequence<int, Shapes...> /*shapes*/) {
  constexpr std::array launchers{launch_on_tiles<
      Kernel<(Shapes / size_classes + 1) * size_step, (Shapes % size_classes + 1) * size_step>>...};
  launchers[shape](device, stack);
}

inline constexpr auto all_shapes = std::make_integer_sequence<int, shapes>();

/// Does nothing in a build without a matrix unit.
void run_on_matrix_unit(DeviceContext& device, int shape, const Stack& stack);
/// Defined only in a host build.
void run_on_cpu(DeviceContext& device, const Stack& stack);
void run_in_registers(DeviceContext& device, int shape, const Stack& stack);

}  // namespace runnel::blocksparse
