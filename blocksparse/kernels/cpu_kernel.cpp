// The stack kernel for CPUs.
#include <cstring>

#include "runnel/blocksparse/kernels/tile_kernel.hpp"

namespace runnel::blocksparse::internal {
namespace {

constexpr int doubles_in_cache_line = 8;

/// A part of a tile that fits the vector registers: `Width` columns, each of `Count` vectors of
/// `Length` rows. Where the rows do not divide, the last vector overlaps the one before.
template <int Length, int Count, int Width>
class Piece {
 public:
  Piece(const TileKernel<1>& stack, const Tile& tile, int top, int left)
      : stack_(stack), tile_(tile), left_(left) {
    for (int v = 0; v < Count; ++v) tops_[v] = smaller(top + v * Length, tile.rows - Length);
  }

  void multiply() {
    for (int p = 0; p < tile_.products; ++p) {
      const Product& product = stack_.products(tile_.first_product + p);
      // After the last product, the piece to the right begins with the first.
      const bool is_last = p + 1 == tile_.products;
      const Product& next = stack_.products(tile_.first_product + (is_last ? 0 : p + 1));
      add(product, stack_.rows_in(next, tile_) + tops_[0],
          stack_.columns_in(next, tile_) + (is_last ? left_ + Width : left_) * next.depth);
    }
#pragma GCC unroll 8
    for (int j = 0; j < Width; ++j) {
      if (left_ + j < tile_.columns) store_column(j);
    }
  }

 private:
  using Doubles [[gnu::vector_size(Length * sizeof(double))]] = double;

  /// It prefetches the next operands, since blocks are too short for the processor to find them.
  void add(const Product& product, const double* next_a, const double* next_b) {
    const auto depth = static_cast<Index>(product.depth);
    const double* a = stack_.rows_in(product, tile_);
    const double* b[Width];
    for (int j = 0; j < Width; ++j)
      b[j] = stack_.columns_in(product, tile_) + smaller(left_ + j, tile_.columns - 1) * depth;
    for (Index k = 0; k < depth; ++k) {
      __builtin_prefetch(next_b + k * Width);
      for (int i = 0; i < Count * Length; i += doubles_in_cache_line)
        __builtin_prefetch(next_a + k * tile_.block_rows + i);
      // In this order the sums, A's vectors and one value of B just fit AVX2's 16 registers.
      Doubles parts[Count];
#pragma GCC unroll 8
      for (int v = 0; v < Count; ++v)
        std::memcpy(&parts[v], a + k * tile_.block_rows + tops_[v], sizeof(Doubles));
#pragma GCC unroll 8
      for (int j = 0; j < Width; ++j) {
#pragma GCC unroll 8
        for (int v = 0; v < Count; ++v) sums_[j][v] += parts[v] * b[j][k];
      }
    }
  }

  /// C may be updated in place, so vectors that overlap are all read before any is written.
  void store_column(int j) {
    const Index column = (left_ + j) * tile_.block_rows;
#pragma GCC unroll 8
    for (int v = 0; v < Count; ++v) {
      Doubles old = {};
      if (tile_.old_c != Structure::absent)
        std::memcpy(&old, &stack_.old_c(tile_.old_c + column + tops_[v]), sizeof old);
      sums_[j][v] = stack_.alpha * sums_[j][v] + stack_.beta * old;
    }
#pragma GCC unroll 8
    for (int v = 0; v < Count; ++v) {
      const Doubles sum = sums_[j][v];
      std::memcpy(&stack_.c(tile_.c + column + tops_[v]), &sum, sizeof sum);
    }
  }

  const TileKernel<1>& stack_;
  const Tile& tile_;
  int left_;
  int tops_[Count];
  Doubles sums_[Width][Count] = {};
};

/// One thread takes a tile's pieces in turn, each through all the products.
struct CpuKernel : TileKernel<1> {
  template <int Length, int Width>
  void multiply_in_pieces(const Tile& tile) const {
    for (int left = 0; left < tile.columns; left += Width) {
      for (int top = 0; top < tile.rows;) {
        // The last vector is never left alone, since it may overlap the one before.
        const int vectors = ceil_div(tile.rows - top, Length);
        const int count = vectors == 4 ? 2 : smaller(vectors, 3);
        if (count == 3) Piece<Length, 3, Width>(*this, tile, top, left).multiply();
        if (count == 2) Piece<Length, 2, Width>(*this, tile, top, left).multiply();
        if (count == 1) Piece<Length, 1, Width>(*this, tile, top, left).multiply();
        top += count * Length;
      }
    }
  }

#ifdef __x86_64__
  [[gnu::target("avx512f,fma"), gnu::flatten]] void multiply_with_avx512(const Tile& tile) const {
    multiply_in_pieces<8, 8>(tile);
  }
#endif

  void operator()(Block block) const {
    const Tile tile = tiles(block.index());
#ifdef __x86_64__
    if (tile.rows >= 8 && __builtin_cpu_supports("avx512f")) return multiply_with_avx512(tile);
#endif
    if (tile.rows >= 4) return multiply_in_pieces<4, 4>(tile);
    if (tile.rows >= 2) return multiply_in_pieces<2, 4>(tile);
    multiply_in_pieces<1, 4>(tile);
  }
};

}  // namespace

void run_on_cpu(DeviceContext& device, const Stack& stack) {
  launch_on_tiles<CpuKernel>(device, stack);
}

}  // namespace runnel::blocksparse::internal
