// The portable stack kernel.
#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// Each of 8 x 4 threads keeps its share of a tile in registers through all the products. They
/// read the same operands at the same time, so the cache does what scratch memory would.
template <int Rows, int Columns>
struct PortableKernel : TileOperands {
  static constexpr int down = 8;
  static constexpr int across = 4;
  static constexpr int members = down * across;
  static constexpr int own_rows = Rows / down;
  static constexpr int own_columns = Columns / across;
  using Sums = double[own_columns][own_rows];

  KOKKOS_INLINE_FUNCTION void operator()(Index thread) const {
    const Tile tile = tiles(thread / members);
    const auto top = static_cast<int>(thread / 2 % down);
    const auto left = static_cast<int>(thread % 2 + thread % members / (2 * down) * 2);
    if (top >= tile.rows || left >= tile.columns) return;
    Sums sums = {};
    for (int p = 0; p < tile.products; ++p)
      add_product(tile, products(tile.first_product + p), top, left, sums);

    RUNNEL_UNROLL
    for (int n = 0; n < own_rows * own_columns; ++n) {
      const int i = top + n % own_rows * down;
      const int j = left + n / own_rows * across;
      if (i < tile.rows && j < tile.columns)
        c(tile.c + i + j * tile.block_rows) =
            new_value(tile, i, j, sums[n / own_rows][n % own_rows]);
    }
  }

  KOKKOS_INLINE_FUNCTION void add_product(const Tile& tile, const Product& product, int top,
                                          int left, Sums& sums) const {
    const auto depth = static_cast<int>(product.depth);
    const double* rows[own_rows];
    const double* columns[own_columns];
    RUNNEL_UNROLL
    for (int i = 0; i < own_rows; ++i)
      rows[i] = rows_in(product, tile) + place_in_a(tile, top + i * down, 0, depth);
    RUNNEL_UNROLL
    for (int j = 0; j < own_columns; ++j)
      columns[j] = columns_in(product, tile) + place_in_b(tile, 0, left + j * across, depth);
    for (int k = 0; k < depth; ++k) {
      RUNNEL_UNROLL
      for (int j = 0; j < own_columns; ++j) {
        RUNNEL_UNROLL
        for (int i = 0; i < own_rows; ++i)
          sums[j][i] += rows[i][Index{k} * tile.block_rows] * columns[j][k];
      }
    }
  }
};

}  // namespace

void run_portably(DeviceContext& device, int shape, const Stack& stack) {
  with_sizes_of(shape, [&](auto rows, auto columns) {
    using Kernel = PortableKernel<decltype(rows)::value, decltype(columns)::value>;
    device.for_each("portable stack", rows_of(stack.tiles) * Kernel::members, Kernel{{stack}});
  });
}

}  // namespace runnel::blocksparse::internal
