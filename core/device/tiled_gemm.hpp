// The portable GEMM. Kokkos Kernels' own keeps no sums in registers, and so is bound by its loads.
#pragma once

#include "runnel/core/device/portable_blas.hpp"

namespace runnel::internal {

/// C = alpha A B + beta C. A team of `Down` x `Across` threads takes one tile of C. Slabs of A and
/// B pass through scratch memory, and the next two are on their way while these are multiplied.
template <class T, int Down, int Across, int Own>
struct TiledGemm {
  static constexpr int threads = Down * Across;
  static constexpr int own = Own;  ///< A thread sums a square of this side.
  static constexpr int tile_rows = own * Down;
  static constexpr int tile_columns = own * Across;
  static constexpr int slab_depth = 64 / own;
  /// Teams that run together work within this many rows of tiles, so they share what is cached.
  static constexpr int band_height = 16;

  /// One load brings both.
  struct alignas(2 * sizeof(T)) Pair {
    T values[2];
  };
  template <int Width>
  using Slab = Pair[slab_depth][Width / 2];
  struct Slabs {
    Slab<tile_rows> a;
    Slab<tile_columns> b;
  };
  /// Two slabs are filled while two others are read, which saves a barrier.
  static constexpr std::size_t scratch_bytes = 2 * sizeof(Slabs) + alignof(Slabs);

  /// A thread's part of a slab. Neighbouring threads take neighbouring rows.
  template <int Width>
  struct SlabPart {
    static constexpr int size = Width * slab_depth / threads;

    const StridedView<const T>& matrix;
    int first_row;
    int thread;
    T values[size] = {};

    KOKKOS_INLINE_FUNCTION int row_of(int n) const { return thread % Width + n * threads % Width; }
    KOKKOS_INLINE_FUNCTION int depth_of(int n) const {
      return thread / Width + n * threads / Width;
    }

    KOKKOS_INLINE_FUNCTION void fetch(int first_k) {
      RUNNEL_UNROLL
      for (int n = 0; n < size; ++n) {
        const int i = first_row + row_of(n);
        const int k = first_k + depth_of(n);
        values[n] = i < matrix.extent_int(0) && k < matrix.extent_int(1) ? matrix(Index{i}, k) : 0;
      }
    }
    KOKKOS_INLINE_FUNCTION void put(Slab<Width>& slab) const {
      RUNNEL_UNROLL
      for (int n = 0; n < size; ++n)
        slab[depth_of(n)][row_of(n) / 2].values[row_of(n) % 2] = values[n];
    }
  };

  /// A thread's rows and columns of the tile come in Pairs. Scratch memory is fastest if threads
  /// share an address: here those that are 1 apart share their rows, and those that are 2 apart
  /// their columns.
  struct Place {
    int thread;

    KOKKOS_INLINE_FUNCTION int pair_of_rows(int n) const { return thread / 2 % Down + n * Down; }
    KOKKOS_INLINE_FUNCTION int pair_of_columns(int n) const {
      return thread % 2 + thread / (2 * Down) * 2 + n * Across;
    }
    KOKKOS_INLINE_FUNCTION int row(int i) const { return 2 * pair_of_rows(i / 2) + i % 2; }
    KOKKOS_INLINE_FUNCTION int column(int j) const { return 2 * pair_of_columns(j / 2) + j % 2; }
  };

  T alpha;
  StridedView<const T> a;
  StridedView<const T> b_transposed;
  T beta;
  StridedView<T> c;

  KOKKOS_INLINE_FUNCTION int row_tiles() const { return ceil_div(c.extent_int(0), +tile_rows); }
  KOKKOS_INLINE_FUNCTION int column_tiles() const {
    return ceil_div(c.extent_int(1), +tile_columns);
  }
  Index tiles() const { return Index{row_tiles()} * column_tiles(); }

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const int band = team.league_rank() / (band_height * column_tiles());
    const int in_band = team.league_rank() % (band_height * column_tiles());
    const int height = smaller(+band_height, row_tiles() - band * band_height);
    const int thread = team.team_rank();
    SlabPart<tile_rows> of_a{a, (band * band_height + in_band % height) * tile_rows, thread};
    SlabPart<tile_columns> of_b{b_transposed, in_band / height * tile_columns, thread};
    const Place place{thread};
    auto* const scratch =
        static_cast<Slabs*>(team.team_shmem().get_shmem_aligned(2 * sizeof(Slabs), alignof(Slabs)));

    T sums[own][own] = {};
    of_a.fetch(0);
    of_b.fetch(0);
    for (int first_k = 0; first_k < a.extent_int(1); first_k += slab_depth) {
      Slabs& slabs = scratch[first_k / slab_depth % 2];
      of_a.put(slabs.a);
      of_b.put(slabs.b);
      team.team_barrier();
      of_a.fetch(first_k + slab_depth);
      of_b.fetch(first_k + slab_depth);
      multiply(slabs, place, sums);
    }
    store(of_a.first_row, of_b.first_row, place, sums);
  }

  static KOKKOS_INLINE_FUNCTION void multiply(const Slabs& slabs, Place place,
                                              T (&sums)[own][own]) {
    RUNNEL_UNROLL
    for (int k = 0; k < slab_depth; ++k) {
      Pair of_a[own / 2];
      Pair of_b[own / 2];
      RUNNEL_UNROLL
      for (int n = 0; n < own / 2; ++n) {
        of_a[n] = slabs.a[k][place.pair_of_rows(n)];
        of_b[n] = slabs.b[k][place.pair_of_columns(n)];
      }
      RUNNEL_UNROLL
      for (int j = 0; j < own; ++j) {
        RUNNEL_UNROLL
        for (int i = 0; i < own; ++i)
          sums[j][i] += of_a[i / 2].values[i % 2] * of_b[j / 2].values[j % 2];
      }
    }
  }

  /// All of C is read before any is written, since each read would wait for the write before it.
  /// As in the BLAS, it is not read if beta is zero.
  KOKKOS_INLINE_FUNCTION void store(Index top, Index left, Place place, T (&sums)[own][own]) const {
    RUNNEL_UNROLL
    for (int n = 0; n < own * own; ++n) {
      const Index i = top + place.row(n % own);
      const Index j = left + place.column(n / own);
      const T old = beta != 0 && i < rows_of(c) && j < columns_of(c) ? c(i, j) : 0;
      sums[n / own][n % own] = alpha * sums[n / own][n % own] + beta * old;
    }
    RUNNEL_UNROLL
    for (int n = 0; n < own * own; ++n) {
      const Index i = top + place.row(n % own);
      const Index j = left + place.column(n / own);
      if (i < rows_of(c) && j < columns_of(c)) c(i, j) = sums[n / own][n % own];
    }
  }
};

}  // namespace runnel::internal
