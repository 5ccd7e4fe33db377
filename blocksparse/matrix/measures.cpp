#include "runnel/blocksparse/matrix/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

/// A matrix whose elements know their row and column.
struct PositionedMatrix {
  Structure structure;
  VectorView<const double> values;
  VectorView<const Index> row_corners;
  VectorView<const Index> column_corners;

  KOKKOS_INLINE_FUNCTION bool meets_diagonal(Index block) const {
    const int row = structure.rows(block);
    const int column = structure.columns(block);
    return row_corners(row) < column_corners(column + 1) &&
           column_corners(column) < row_corners(row + 1);
  }
};

auto with_positions(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  const auto corners = [&](const Blocking& blocking) {
    return in(runtime.vector_from("corners", corners_of(blocking.host_sizes), lane));
  };
  return bundle<PositionedMatrix>(structure_of(matrix), in(matrix.values),
                                  corners(matrix.row_blocking), corners(matrix.column_blocking));
}

enum class Summand { square, square_in_diagonal_block, on_diagonal, by_position };

KOKKOS_INLINE_FUNCTION double summand(Summand which, double value, Index i, Index j) {
  if (which == Summand::square || which == Summand::square_in_diagonal_block) return value * value;
  if (which == Summand::on_diagonal) return i == j ? value : 0;
  return value * log(static_cast<double>(i + 1) * static_cast<double>(j + 1));
}

/// Each thread keeps its own sum, so that the total does not depend on timing.
template <Summand Which>
void sum_rows(DeviceContext& device, PositionedMatrix matrix, VectorView<double> row_sums) {
  constexpr int group_size = team_group_size;
  constexpr bool reads_all = Which == Summand::square || Which == Summand::by_position;
  const bool rows_are_short = rows_of(matrix.values) < threads_per_row * rows_of(row_sums);
  Kokkos::parallel_for(
      "sum rows", device.teams(rows_of(row_sums), rows_are_short ? group_size : threads_per_row),
      KOKKOS_LAMBDA(const Team& team) {
        const Structure& blocks = matrix.structure;
        const int row = team.league_rank();
        const int height = blocks.row_sizes(row);
        const Range in_row = blocks.blocks_in_row(row);
        double own = 0;
        for (Index block = in_row.begin + team.team_rank() / group_size; block < in_row.end;
             block += team.team_size() / group_size) {
          if (!reads_all && !matrix.meets_diagonal(block)) continue;
          const double* values = &matrix.values(blocks.offsets(block));
          const Index left = matrix.column_corners(blocks.columns(block));
          const int volume = blocks.volume_of(block);
          for (int v = team.team_rank() % group_size; v < volume; v += group_size) {
            own +=
                summand(Which, values[v], matrix.row_corners(row) + v % height, left + v / height);
          }
        }
        own = over_team(team, own);
        if (team.team_rank() == 0) row_sums(row) = own;
      });
}

template <Summand Which>
double sum_of(const ProcessGrid& grid, const BlockMatrix& matrix) {
  Runtime& runtime = grid.runtime();
  auto lane = index_lane(runtime);
  const auto row_sums = runtime.vector<double>("row sums", matrix.row_blocking.count());
  lane.submit("sum rows", sum_rows<Which>, with_positions(runtime, matrix), out(row_sums));
  const std::vector<double> sums = lane.download(row_sums);
  return grid.reduce(std::accumulate(sums.begin(), sums.end(), 0.0), Reduction::sum);
}

void multiply_vector(DeviceContext& device, PositionedMatrix matrix, Elements elements,
                     VectorView<const double> x, VectorView<double> y) {
  const Structure blocks = matrix.structure;
  Kokkos::parallel_for(
      "matrix times vector", device.teams(rows_of(blocks.row_sizes), team_group_size),
      KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        const int height = blocks.row_sizes(row);
        const Range in_row = blocks.blocks_in_row(row);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, height), [&](int i) {
          double sum = 0;
          for (Index block = in_row.begin; block < in_row.end; ++block) {
            const int column = blocks.columns(block);
            for (int j = 0; j < blocks.column_sizes(column); ++j) {
              const double value = matrix.values(blocks.offsets(block) + i + j * height);
              sum += (elements == Elements::magnitudes ? fabs(value) : value) *
                     x(matrix.column_corners(column) + j);
            }
          }
          y(matrix.row_corners(row) + i) = sum;
        });
      });
}

}  // namespace

double trace(const ProcessGrid& grid, const BlockMatrix& matrix) {
  return sum_of<Summand::on_diagonal>(grid, matrix);
}

double frobenius_norm(const ProcessGrid& grid, const BlockMatrix& matrix) {
  const double stored = sum_of<Summand::square>(grid, matrix);
  if (matrix.symmetry == Symmetry::none) return std::sqrt(stored);
  return std::sqrt(2 * stored - sum_of<Summand::square_in_diagonal_block>(grid, matrix));
}

double infinity_norm(const ProcessGrid& grid, const BlockMatrix& matrix) {
  const std::vector<double> ones(extent_of(matrix.column_blocking.host_sizes), 1);
  const std::vector<double> sums = times(grid, matrix, ones, Elements::magnitudes);
  return sums.empty() ? 0 : *std::max_element(sums.begin(), sums.end());
}

double occupancy(const ProcessGrid& grid, const BlockMatrix& matrix) {
  const double elements = static_cast<double>(extent_of(matrix.row_blocking.host_sizes)) *
                          static_cast<double>(extent_of(matrix.column_blocking.host_sizes));
  return grid.reduce(static_cast<double>(matrix.values.size()), Reduction::sum) /
         std::max(elements, 1.0);
}

Index total_blocks(const ProcessGrid& grid, const BlockMatrix& matrix) {
  return grid.reduce(std::vector{matrix.blocks()}, Reduction::sum).front();
}

Checksums checksums(const ProcessGrid& grid, const BlockMatrix& matrix) {
  return {sum_of<Summand::square>(grid, matrix), sum_of<Summand::by_position>(grid, matrix)};
}

std::vector<double> times(const ProcessGrid& grid, const BlockMatrix& matrix,
                          const std::vector<double>& vector, Elements elements) {
  if (static_cast<Index>(vector.size()) != extent_of(matrix.column_blocking.host_sizes)) {
    throw UsageError("the vector is not as long as the matrix is wide");
  }
  Runtime& runtime = grid.runtime();
  const BlockMatrix whole = desymmetrized(grid, matrix);
  auto lane = index_lane(runtime);
  const auto result = runtime.vector<double>("result", extent_of(matrix.row_blocking.host_sizes));
  lane.submit("matrix times vector", multiply_vector, with_positions(runtime, whole), elements,
              in(runtime.vector_from("vector", vector, lane)), out(result));
  return grid.reduce(lane.download(result), Reduction::sum);
}

}  // namespace runnel::blocksparse
