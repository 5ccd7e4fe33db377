// The stack kernel for GPUs without FP64 matrix instructions.
#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// A group of 8 x 4 threads holds the tile. Slices of A and B pass through shared memory, and the
/// next slice is on its way from the cache while this one is multiplied.
template <int Rows, int Columns>
struct RegisterKernel : TileKernel<backend::group_size, backend::has_groups ? 4 : 1> {
  static constexpr int group_size = backend::group_size;
  static constexpr int row_threads = backend::has_groups ? 8 : 1;
  static constexpr int own_rows = Rows / row_threads;
  static constexpr int own_columns = Columns / (group_size / row_threads);
  static constexpr int slice_depth = 8;
  static constexpr int min_blocks = Rows * Columns <= 64    ? 10
                                    : Rows * Columns <= 256 ? 6
                                    : Rows * Columns <= 576 ? 4
                                                            : 3;

  struct alignas(16) Staged {
    double a[slice_depth][Rows];
    /// The padding puts a column's stores in different banks.
    double b[slice_depth][Columns + 2];
  };
  static constexpr std::size_t shared_bytes =
      TileKernel::shared_bytes + tiles_per_block * sizeof(Staged);

  /// One thread's part of a slice, in the order of memory.
  struct Fetched {
    static constexpr int of_a = slice_depth * Rows / group_size;
    static constexpr int of_b = slice_depth * Columns / group_size;
    double a[of_a];
    double b[of_b];
  };

  RUNNEL_DEVICE void fetch(const Tile& tile, const Product& product, int first, int member,
                           Fetched& fetched) const {
    const auto depth = static_cast<int>(product.depth);
    const double* from_a = rows_in(product, tile);
    const double* from_b = columns_in(product, tile);
    RUNNEL_UNROLL
    for (int n = 0; n < Fetched::of_a; ++n) {
      const int item = member + n * group_size;
      fetched.a[n] = Block::read(from_a, place_in_a(tile, item % Rows, first + item / Rows, depth));
    }
    RUNNEL_UNROLL
    for (int n = 0; n < Fetched::of_b; ++n) {
      const int item = member + n * group_size;
      fetched.b[n] = Block::read(
          from_b, place_in_b(tile, first + item % slice_depth, item / slice_depth, depth));
    }
  }

  static RUNNEL_DEVICE void stage(const Fetched& fetched, int member, Staged& staged) {
    Block::group_barrier();
    RUNNEL_UNROLL
    for (int n = 0; n < Fetched::of_a; ++n) {
      staged.a[(member + n * group_size) / Rows][(member + n * group_size) % Rows] = fetched.a[n];
    }
    RUNNEL_UNROLL
    for (int n = 0; n < Fetched::of_b; ++n) {
      staged.b[(member + n * group_size) % slice_depth][(member + n * group_size) / slice_depth] =
          fetched.b[n];
    }
    Block::group_barrier();
  }

  static RUNNEL_DEVICE void multiply(const Staged& staged, int depth, int top, int left,
                                     double (&sums)[own_columns][own_rows]) {
    RUNNEL_UNROLL
    for (int k = 0; k < slice_depth; ++k) {
      if (k >= depth) break;
      RUNNEL_UNROLL
      for (int j = 0; j < own_columns; ++j) {
        RUNNEL_UNROLL
        for (int i = 0; i < own_rows; ++i) {
          sums[j][i] += staged.a[k][top + i * row_threads] * staged.b[k][left + j];
        }
      }
    }
  }

  RUNNEL_DEVICE void operator()(Block block) const {
    if (tile_index(block) >= rows_of(tiles)) return;
    const Tile tile = tiles(tile_index(block));
    Staged& staged = reinterpret_cast<Staged*>(block.shared<Product>() +
                                               max_threads)[block.thread() / group_size];
    const int member = member_of(block);
    // Shared memory serves 8-byte reads in one pass if threads pair up on an address. Here threads
    // that are 1 apart share their row, and threads that are 2 apart share their column.
    const int top = member / 2 % row_threads;
    const int left = (member % 2 + member / 16 * 2) * own_columns;
    double sums[own_columns][own_rows] = {};

    for_each_run(block, tile, [&](const Product* run, int count) {
      Fetched fetched;
      fetch(tile, run[0], 0, member, fetched);
      for (int p = 0, first = 0; p < count;) {
        stage(fetched, member, staged);
        const int depth = static_cast<int>(run[p].depth) - first;
        first = depth > slice_depth ? first + slice_depth : 0;
        if (first == 0) ++p;
        if (p < count) fetch(tile, run[p], first, member, fetched);
        multiply(staged, depth, top, left, sums);
      }
    });

    RUNNEL_UNROLL
    for (int j = 0; j < own_columns; ++j) {
      RUNNEL_UNROLL
      for (int i = 0; i < own_rows; ++i) store(tile, top + i * row_threads, left + j, sums[j][i]);
    }
  }
};

}  // namespace

void run_in_registers(DeviceContext& device, int shape, const Stack& stack) {
  if constexpr (backend::has_groups) {
    with_sizes_of(shape, [&](auto rows, auto columns) {
      launch_on_tiles<RegisterKernel<decltype(rows)::value, decltype(columns)::value>>(device,
                                                                                       stack);
    });
  } else {
    // A CPU runs it only to test its logic, and one shape is enough for that.
    launch_on_tiles<RegisterKernel<tile_size, tile_size>>(device, stack);
  }
}

}  // namespace runnel::blocksparse::internal
