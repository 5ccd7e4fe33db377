// What the stack kernels share. They are compiled for each shape, so that a tile stays in
// registers through all its products; sizes within a shape, and every depth, are run-time values.
#pragma once

#include <type_traits>

#include "runnel/blocksparse/symbolic/stacks.hpp"

namespace runnel::blocksparse::internal {

using backend::Block;

/// Where a tile's operands and results lie.
struct TileOperands : Stack {
  /// The tile's first row in the product's block of A, and its first column in that of B.
  KOKKOS_INLINE_FUNCTION const double* rows_in(const Product& product, const Tile& tile) const {
    return a.data() + product.a + tile.row;
  }
  KOKKOS_INLINE_FUNCTION const double* columns_in(const Product& product, const Tile& tile) const {
    return b.data() + product.b + tile.column * static_cast<int>(product.depth);
  }

  // Reads beyond a block's edge repeat the edge, which costs less than skipping them. Rows and
  // columns beyond the tile's are never stored.
  static KOKKOS_INLINE_FUNCTION unsigned place_in_a(const Tile& tile, int i, int k, int depth) {
    return smaller(i, tile.rows - 1) + larger(smaller(k, depth - 1), 0) * tile.block_rows;
  }
  static KOKKOS_INLINE_FUNCTION unsigned place_in_b(const Tile& tile, int k, int j, int depth) {
    return larger(smaller(k, depth - 1), 0) + smaller(j, tile.columns - 1) * depth;
  }

  KOKKOS_INLINE_FUNCTION double new_value(const Tile& tile, int i, int j, double sum) const {
    const int place = i + j * tile.block_rows;
    const double old = tile.old_c == Structure::absent ? 0 : old_c(tile.old_c + place);
    return alpha * sum + beta * old;
  }
};

/// What the tuned kernels share. `GroupSize` threads take each tile.
template <int GroupSize, int TilesPerBlock = 1>
struct TileKernel : TileOperands {
  static constexpr int tiles_per_block = TilesPerBlock;
  static constexpr int max_threads = tiles_per_block * GroupSize;
  static constexpr std::size_t shared_bytes = max_threads * sizeof(Product);

  static RUNNEL_DEVICE Index tile_index(Block block) {
    return block.index() * tiles_per_block + block.thread() / GroupSize;
  }

  static RUNNEL_DEVICE int member_of(Block block) {
    return static_cast<int>(static_cast<unsigned>(block.thread()) % GroupSize);
  }

  /// Calls `visit(products, count)` for runs of the tile's products. Each member fetches one into
  /// shared memory, so that a run waits for memory once. Entries past `count` have no depth.
  template <class Visit>
  RUNNEL_DEVICE void for_each_run(Block block, const Tile& tile, const Visit& visit) const {
    Product* own = block.shared<Product>() + block.thread();
    for (int first = 0; first < tile.products; first += GroupSize) {
      const int p = first + member_of(block);
      Product product = products(tile.first_product + smaller(p, tile.products - 1));
      if (p >= tile.products) product.depth = 0;
      Block::group_barrier();
      *own = product;
      Block::group_barrier();
      visit(own - member_of(block), smaller(tile.products - first, GroupSize));
    }
  }

  RUNNEL_DEVICE void store(const Tile& tile, int i, int j, double sum) const {
    if (i >= tile.rows || j >= tile.columns) return;
    Block::write_once(&c(tile.c + (i + j * tile.block_rows)), new_value(tile, i, j, sum));
  }
};

template <class Kernel>
void launch_on_tiles(DeviceContext& device, const Stack& stack) {
  const auto blocks = ceil_div<Index>(rows_of(stack.tiles), Kernel::tiles_per_block);
  device.launch("stack", {blocks, Kernel::max_threads, Kernel::shared_bytes}, Kernel{{{stack}}});
}

/// Calls `launch(Rows, Columns)` with the shape's greatest sizes, as integral constants.
template <int Shape = 0, class Launch>
void with_sizes_of(int shape, const Launch& launch) {
  if constexpr (Shape < shapes) {
    if (shape != Shape) return with_sizes_of<Shape + 1>(shape, launch);
    launch(std::integral_constant<int, (Shape / size_classes + 1) * size_step>(),
           std::integral_constant<int, (Shape % size_classes + 1) * size_step>());
  }
}

void run_portably(DeviceContext& device, int shape, const Stack& stack);
/// Does nothing in a build without a matrix unit.
void run_on_matrix_unit(DeviceContext& device, int shape, const Stack& stack);
/// Defined only in a host build.
void run_on_cpu(DeviceContext& device, const Stack& stack);
void run_in_registers(DeviceContext& device, int shape, const Stack& stack);

}  // namespace runnel::blocksparse::internal
