#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {
namespace {

/// For a CPU, whose caches hold a tile of both matrices.
template <class Real>
void transpose_by_tiles(DeviceContext& device, MatrixView<const Real> from, MatrixView<Real> to) {
  constexpr Index side = 32;
  const Index down = ceil_div(rows_of(to), side);
  const Index across = ceil_div(columns_of(to), side);
  device.for_each(
      "transpose", down * across, KOKKOS_LAMBDA(Index tile) {
        // Along the panel's short side first, so that each of its rows is visited once.
        const Index top = (down < across ? tile % down : tile / across) * side;
        const Index left = (down < across ? tile / down : tile % across) * side;
        const Index height = smaller(side, rows_of(to) - top);
        const Index width = smaller(side, columns_of(to) - left);
        Real values[side][side];
        for (Index i = 0; i < height; ++i) {
          for (Index j = 0; j < width; ++j) values[i][j] = from(left + j, top + i);
        }
        for (Index j = 0; j < width; ++j) {
          for (Index i = 0; i < height; ++i) to(top + i, left + j) = values[i][j];
        }
      });
}

}  // namespace

template <class Real>
void transpose(DeviceContext& device, MatrixView<const Real> from, MatrixView<Real> to) {
  if (!build::has_gpu && device.kernels() == Kernels::tuned) {
    return transpose_by_tiles(device, from, to);
  }
  // A thread reads a run that fills its memory sectors, and its neighbours write beside it.
  constexpr int run = 8;
  const Index rows = rows_of(to);
  const Index columns = columns_of(to);
  device.for_each(
      "transpose", rows * ceil_div<Index>(columns, run), KOKKOS_LAMBDA(Index item) {
        const Index i = item % rows;
        const Index first = item / rows * run;
        Real values[run] = {};
        for (int j = 0; j < run; ++j) {
          if (first + j < columns) values[j] = from(first + j, i);
        }
        for (int j = 0; j < run; ++j) {
          if (first + j < columns) to(i, first + j) = values[j];
        }
      });
}

void compose_swaps(DeviceContext& device, VectorView<const int> pivots, VectorView<int> sources,
                   Index first_row) {
  // A row below the top only ever receives one of the top rows, so following those finds all.
  const int swaps = pivots.extent_int(0);
  device.for_each(
      "compose swaps", 2 * Index{swaps}, KOKKOS_LAMBDA(Index item) {
        const auto pivot = [&](int c) { return pivots(c) - static_cast<int>(first_row); };
        const auto row = static_cast<int>(item % swaps);
        if (item < swaps) {
          sources(row) = source_of(row, swaps, pivot);
        } else if (const int below = destination_of(row, swaps, pivot); below >= swaps) {
          sources(below) = row;
        }
      });
}

template <class Real>
void permute_rows(DeviceContext& device, VectorView<const int> sources, MatrixView<Real> by_rows,
                  Index top_rows) {
  // The permutation's cycles are independent. Each is rotated by the threads of its first row.
  constexpr int threads = 256;
  constexpr int piece = 1024;
  const Index length = rows_of(by_rows);
  const Index pieces = ceil_div<Index>(length, piece);
  Kokkos::parallel_for(
      "permute rows", device.teams(top_rows * pieces, threads), KOKKOS_LAMBDA(const Team& team) {
        const auto first = static_cast<int>(team.league_rank() / pieces);
        const Index begin = team.league_rank() % pieces * piece;
        int visited = sources(first);
        if (visited == first) return;
        while (visited > first) visited = sources(visited);
        if (visited < first) return;

        const auto columns = Kokkos::TeamThreadRange(team, begin, smaller(begin + piece, length));
        Kokkos::parallel_for(columns, [&](Index j) {
          const Real displaced = by_rows(j, first);
          int row = first;
          for (int source = sources(row); source != first; row = source, source = sources(row)) {
            by_rows(j, row) = by_rows(j, source);
          }
          by_rows(j, row) = displaced;
        });
      });
}

template void transpose(DeviceContext&, MatrixView<const double>, MatrixView<double>);
template void permute_rows(DeviceContext&, VectorView<const int>, MatrixView<double>, Index);
template void transpose(DeviceContext&, MatrixView<const float>, MatrixView<float>);
template void permute_rows(DeviceContext&, VectorView<const int>, MatrixView<float>, Index);

}  // namespace runnel::hpl::internal
