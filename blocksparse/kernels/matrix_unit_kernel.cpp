#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/kernels/packing.hpp"
#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// For cards with FP64 matrix instructions. Operands go from the cache straight into fragments.
/// A block has one tile, so that a tile with few products does not wait for one with many.
template <class Unit, bool Packed, int Rows, int Columns>
struct MatrixUnitKernel : TileKernel<Unit::group_size> {
  static constexpr int row_tiles = ceil_div(Rows, Unit::tile);
  static constexpr int column_tiles = ceil_div(Columns, Unit::tile);
  static constexpr int min_blocks = row_tiles * column_tiles <= 4 ? 32 : 16;
  // The loads for this many steps of this many products are in flight together. Small tiles have
  // too few loads of their own to cover the cache's latency.
  static constexpr int steps = steps_per_slice;
  static constexpr int slice_depth = steps * Unit::depth;
  static constexpr int together = row_tiles * column_tiles == 1   ? 4
                                  : row_tiles * column_tiles == 2 ? 2
                                                                  : 1;

  using Sums = double[row_tiles][column_tiles][Unit::results];

  struct Fragments {
    double a[steps][row_tiles];
    double b[steps][column_tiles];
  };

  RUNNEL_DEVICE void fetch(const Tile& tile, const Product& product, int first, int member,
                           Fragments& fragments) const {
    const auto depth = static_cast<int>(product.depth);
    const double* a = this->rows_in(product, tile);
    const double* b = this->columns_in(product, tile);
    const int own = Unit::operand_index(member);
    RUNNEL_UNROLL
    for (int step = 0; step < steps; ++step) {
      const int k = first + step * Unit::depth + Unit::operand_depth(member);
      RUNNEL_UNROLL
      for (int t = 0; t < row_tiles; ++t) {
        fragments.a[step][t] =
            Block::read(a, this->place_in_a(tile, own + t * Unit::tile, k, depth));
      }
      RUNNEL_UNROLL
      for (int t = 0; t < column_tiles; ++t) {
        const double value = Block::read(b, this->place_in_b(tile, k, own + t * Unit::tile, depth));
        fragments.b[step][t] = k < depth ? value : 0;
      }
    }
  }

  /// `first_line` and `lines` are the tile's rows in a block of A, or its columns in one of B.
  template <int Tiles>
  static RUNNEL_DEVICE void fetch_packed(const double* block, int first_line, int lines, int depth,
                                         int first, int member, double (&values)[steps][Tiles]) {
    const int slices = ceil_div(depth, slice_depth);
    const bool exists = together == 1 || first < depth;
    const int start = first_line / Unit::tile * slices + (exists ? first / slice_depth : 0);
    RUNNEL_UNROLL
    for (int t = 0; t < Tiles; ++t) {
      const int slice = start + smaller(t, (lines - 1) / Unit::tile) * slices;
      const MemberSlice own = reinterpret_cast<const MemberSlice*>(
          block)[static_cast<unsigned>(slice * Unit::group_size + member)];
      RUNNEL_UNROLL
      for (int step = 0; step < steps; ++step) values[step][t] = exists ? own.values[step] : 0;
    }
  }

  RUNNEL_DEVICE void multiply_together(const Tile& tile, const Product* products, int member,
                                       Sums& sums) const {
    int deepest = 0;
    RUNNEL_UNROLL
    for (int p = 0; p < together; ++p)
      deepest = larger(deepest, static_cast<int>(products[p].depth));
    for (int first = 0; first < deepest; first += slice_depth) {
      Fragments fragments[together];
      RUNNEL_UNROLL
      for (int p = 0; p < together; ++p) {
        if constexpr (Packed) {
          const auto depth = static_cast<int>(products[p].depth);
          fetch_packed(this->a.data() + products[p].a, tile.row, tile.rows, depth, first, member,
                       fragments[p].a);
          fetch_packed(this->b.data() + products[p].b, tile.column, tile.columns, depth, first,
                       member, fragments[p].b);
        } else {
          fetch(tile, products[p], first, member, fragments[p]);
        }
      }
      RUNNEL_UNROLL
      for (int p = 0; p < together; ++p) {
        RUNNEL_UNROLL
        for (int step = 0; step < steps; ++step)
          Unit::multiply_add(sums, fragments[p].a[step], fragments[p].b[step]);
      }
    }
  }

  RUNNEL_DEVICE void operator()(Block block) const {
    if (this->tile_index(block) >= rows_of(this->tiles)) return;
    const Tile tile = this->tiles(this->tile_index(block));
    const int member = this->member_of(block);
    Sums sums = {};
    this->for_each_run(block, tile, [&](const Product* products, int count) {
      for (int p = 0; p < count; p += together) multiply_together(tile, products + p, member, sums);
    });

    RUNNEL_UNROLL
    for (int j = 0; j < column_tiles; ++j) {
      RUNNEL_UNROLL
      for (int i = 0; i < row_tiles; ++i) {
        RUNNEL_UNROLL
        for (int result = 0; result < Unit::results; ++result) {
          this->store(tile, i * Unit::tile + Unit::result_row(member, result),
                      j * Unit::tile + Unit::result_column(member, result), sums[i][j][result]);
        }
      }
    }
  }
};

template <class Unit, bool Packed>
void run_on([[maybe_unused]] DeviceContext& device, [[maybe_unused]] int shape,
            [[maybe_unused]] const Stack& stack) {
  if constexpr (Unit::available) {
    with_sizes_of(shape, [&](auto rows, auto columns) {
      launch_on_tiles<
          MatrixUnitKernel<Unit, Packed, decltype(rows)::value, decltype(columns)::value>>(device,
                                                                                           stack);
    });
  }
}

}  // namespace

void run_on_matrix_unit(DeviceContext& device, int shape, const Stack& stack) {
  if (stack.is_packed) return run_on<backend::MatrixUnit, true>(device, shape, stack);
  run_on<backend::MatrixUnit, false>(device, shape, stack);
}

}  // namespace runnel::blocksparse::internal
