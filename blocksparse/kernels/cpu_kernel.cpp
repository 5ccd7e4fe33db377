// The stack kernel for CPUs.
#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// One thread takes the tile in pieces that fit its vector registers, each through all the
/// products.
struct CpuKernel : TileKernel<1> {
  static constexpr int width = 4;

  /// Where sizes do not divide, the last piece overlaps the one before, and stores only its own
  /// rows.
  template <int Height>
  void multiply_in_pieces(const Tile& tile) const {
    for (int left = 0; left < tile.columns; left += width) {
      for (int row = 0; row < tile.rows; row += Height) {
        multiply_piece<Height>(tile, row, left);
      }
    }
  }

  template <int Height>
  void multiply_piece(const Tile& tile, int row, int left) const {
    const int top = smaller(row, tile.rows - Height);
    double sums[width][Height] = {};
    for (int p = 0; p < tile.products; ++p) {
      const Product& product = products(tile.first_product + p);
      const auto depth = static_cast<int>(product.depth);
      const double* a = rows_in(product, tile);
      const double* b = columns_in(product, tile);
      const double* columns[width];
      for (int j = 0; j < width; ++j) columns[j] = b + smaller(left + j, tile.columns - 1) * depth;
      for (int k = 0; k < depth; ++k) {
        const double* column_of_a = a + top + k * tile.block_rows;
#pragma GCC unroll 4
        for (int j = 0; j < width; ++j) {
#pragma omp simd
          for (int i = 0; i < Height; ++i) sums[j][i] += column_of_a[i] * columns[j][k];
        }
      }
    }
    for (int j = 0; j < width; ++j) {
      for (int i = 0; i < Height; ++i) {
        if (top + i >= row) store(tile, top + i, left + j, sums[j][i]);
      }
    }
  }

  void operator()(Block block) const {
    const Tile tile = tiles(block.index());
    if (tile.rows >= 12) return multiply_in_pieces<12>(tile);
    if (tile.rows >= 4) return multiply_in_pieces<4>(tile);
    multiply_in_pieces<1>(tile);
  }
};

}  // namespace

void run_on_cpu(DeviceContext& device, const Stack& stack) {
  launch_on_tiles<CpuKernel>(device, stack);
}

}  // namespace runnel::blocksparse::internal
