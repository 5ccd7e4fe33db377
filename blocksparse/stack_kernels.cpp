// The arithmetic. The tuned kernels are compiled for each shape, so that a tile stays in registers
// through all its products; sizes within a shape, and every depth, are run-time values.
#include <utility>

#include "backends/matrix_unit.hpp"
#include "blocksparse/stacks.hpp"
#include "core/team_gemm.hpp"

namespace runnel::blocksparse {
namespace {

using backend::Block;

/// What the tuned kernels share: `Lanes` threads take each tile.
template <int Lanes>
struct TileKernel : Stack {
  static constexpr int max_threads = build::has_gpu ? 128 : 1;
  static constexpr int tiles_per_block = max_threads / Lanes;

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

/// For other cards, where a group is 8 x 4 threads that each hold a piece of the tile, and for the
/// host, where one thread holds it all.
template <int Rows, int Columns>
struct RegisterKernel : TileKernel<backend::group_size> {
  static constexpr int min_blocks = 4;
  static constexpr int row_lanes = build::has_gpu ? 8 : 1;
  static constexpr int column_lanes = backend::group_size / row_lanes;
  static constexpr int own_rows = Rows / row_lanes;
  static constexpr int own_columns = Columns / column_lanes;

  RUNNEL_DEVICE void operator()(Block block) const {
    if (tile_index(block) >= rows_of(tiles)) return;
    const Tile tile = tiles(tile_index(block));
    const int lane = block.thread() % backend::group_size;
    const auto row = [&](int i) { return lane % row_lanes + i * row_lanes; };
    const auto column = [&](int j) { return lane / row_lanes + j * column_lanes; };
    double sums[own_columns][own_rows] = {};

    for_each_product(tile, [&](const double* a, const double* b, int depth) {
      for (int k = 0; k < depth; ++k) {
        double from_a[own_rows];
        RUNNEL_UNROLL
        for (int i = 0; i < own_rows; ++i) {
          from_a[i] = row(i) < tile.rows ? a[row(i) + k * tile.block_rows] : 0;
        }
        RUNNEL_UNROLL
        for (int j = 0; j < own_columns; ++j) {
          const double from_b = column(j) < tile.columns ? b[k + column(j) * depth] : 0;
          RUNNEL_UNROLL
          for (int i = 0; i < own_rows; ++i) sums[j][i] += from_a[i] * from_b;
        }
      }
    });

    RUNNEL_UNROLL
    for (int j = 0; j < own_columns; ++j) {
      RUNNEL_UNROLL
      for (int i = 0; i < own_rows; ++i) store(tile, row(i), column(j), sums[j][i]);
    }
  }
};

template <int Shape>
void run_tuned(DeviceContext& device, const Stack& stack) {
  constexpr int rows = (Shape / size_classes + 1) * size_step;
  constexpr int columns = (Shape % size_classes + 1) * size_step;
  using Kernel = std::conditional_t<backend::MatrixUnit::available,
                                    MatrixUnitKernel<backend::MatrixUnit, rows, columns>,
                                    RegisterKernel<rows, columns>>;
  const auto blocks = ceil_div<Index>(rows_of(stack.tiles), Kernel::tiles_per_block);
  device.launch("stack", {blocks, Kernel::max_threads}, Kernel{{stack}});
}

template <int... Shapes>
constexpr auto tuned_kernels(std::integer_sequence<int, Shapes...> /*shapes*/) {
  return std::array{run_tuned<Shapes>...};
}

void run_portably(DeviceContext& device, const Stack& stack) {
  using Operand = detail::StridedView<const double>;
  Kokkos::parallel_for(
      "portable stack", device.teams(rows_of(stack.tiles), 128), KOKKOS_LAMBDA(const Team& team) {
        const Tile tile = stack.tiles(team.league_rank());
        const detail::StridedView<double> c(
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
          detail::team_gemm<double>(team, stack.alpha, a, b, 1, c);
        }
      });
}

}  // namespace

void run_stack(DeviceContext& device, int shape, Stack stack) {
  if (device.kernels() == Kernels::portable) return run_portably(device, stack);
  tuned_kernels(std::make_integer_sequence<int, shapes>())[shape](device, stack);
}

}  // namespace runnel::blocksparse
