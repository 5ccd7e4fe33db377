#include "backends/matrix_unit.hpp"
#include "blocksparse/tile_kernel.hpp"

namespace runnel::blocksparse {
namespace {

/// For cards with FP64 matrix instructions. Operands go from the cache straight into fragments.
template <class Unit, int Rows, int Columns>
struct MatrixUnitKernel : TileKernel<Unit::lanes> {
  static constexpr int row_tiles = ceil_div(Rows, Unit::tile);
  static constexpr int column_tiles = ceil_div(Columns, Unit::tile);
  static constexpr int min_blocks = row_tiles * column_tiles <= 4 ? 8 : 4;
  /// Loads for this many steps are in flight together.
  static constexpr int steps = 2;

  RUNNEL_DEVICE void operator()(Block block) const {
    if (this->tile_index(block) >= rows_of(this->tiles)) return;
    const Tile tile = this->tiles(this->tile_index(block));
    const int lane = block.thread() % Unit::lanes;
    const int own = Unit::operand_index(lane);
    double sums[row_tiles][column_tiles][Unit::results] = {};

    this->for_each_product(tile, [&](const double* a, const double* b, int depth) {
      for (int first = 0; first < depth; first += steps * Unit::depth) {
        double from_a[steps][row_tiles];
        double from_b[steps][column_tiles];
        RUNNEL_UNROLL
        for (int step = 0; step < steps; ++step) {
          const int k = first + step * Unit::depth + Unit::operand_depth(lane);
          RUNNEL_UNROLL
          for (int t = 0; t < row_tiles; ++t) {
            const int i = own + t * Unit::tile;
            from_a[step][t] = k < depth && i < tile.rows ? a[i + k * tile.block_rows] : 0;
          }
          RUNNEL_UNROLL
          for (int t = 0; t < column_tiles; ++t) {
            const int j = own + t * Unit::tile;
            from_b[step][t] = k < depth && j < tile.columns ? b[k + j * depth] : 0;
          }
        }
        RUNNEL_UNROLL
        for (int step = 0; step < steps; ++step) {
          Unit::multiply_add(sums, from_a[step], from_b[step]);
        }
      }
    });

    RUNNEL_UNROLL
    for (int j = 0; j < column_tiles; ++j) {
      RUNNEL_UNROLL
      for (int i = 0; i < row_tiles; ++i) {
        RUNNEL_UNROLL
        for (int result = 0; result < Unit::results; ++result) {
          this->store(tile, i * Unit::tile + Unit::result_row(lane, result),
                      j * Unit::tile + Unit::result_column(lane, result), sums[i][j][result]);
        }
      }
    }
  }
};

template <class Unit>
struct OnUnit {
  template <int Rows, int Columns>
  using Kernel = MatrixUnitKernel<Unit, Rows, Columns>;

  static void run([[maybe_unused]] DeviceContext& device, [[maybe_unused]] int shape,
                  [[maybe_unused]] const Stack& stack) {
    if constexpr (Unit::available) launch_for_shape<Kernel>(device, shape, stack, all_shapes);
  }
};

}  // namespace

void run_on_matrix_unit(DeviceContext& device, int shape, const Stack& stack) {
  OnUnit<backend::MatrixUnit>::run(device, shape, stack);
}

}  // namespace runnel::blocksparse
