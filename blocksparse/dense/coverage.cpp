// Measuring how full the factors are, which decides between the stacks and a dense GEMM.
#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/dense/dense.hpp"
#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// Stacks win by far below this product of the factors' occupancies, even for blocks of one value.
constexpr double least_shares_for_dense = 1e-5;

/// A block row's or column's size, and the extent that its blocks have the other way.
struct CoveredLine {
  Index size;
  Index covered;
};

void measure_coverage(DeviceContext& device, Structure matrix, VectorView<CoveredLine> rows,
                      VectorView<CoveredLine> columns) {
  device.for_each(
      "column sizes", rows_of(columns), KOKKOS_LAMBDA(Index column) {
        columns(column) = {matrix.column_sizes(column), 0};
      });
  Kokkos::parallel_for(
      "cover", device.teams(rows_of(rows), threads_per_row / 2), KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        const Index height = matrix.row_sizes(row);
        const Range blocks = matrix.blocks_in_row(row);
        Index width = 0;
        for (Index block = blocks.begin + team.team_rank(); block < blocks.end;
             block += team.team_size()) {
          width += matrix.column_sizes(matrix.columns(block));
          fetch_add(columns(matrix.columns(block)).covered, height);
        }
        width = over_team(team, width);
        if (team.team_rank() == 0) rows(row) = {height, width};
      });
}

/// Both coverages come back in one copy, since the device idles until there is a plan.
std::pair<Coverage, Coverage> coverage_of(Runtime& runtime, const BlockMatrix& a,
                                          const BlockMatrix& b) {
  const Range a_rows{0, a.row_blocking.count()};
  const Range a_columns = a_rows.next(a.column_blocking.count());
  const Range b_rows = a_columns.next(b.row_blocking.count());
  const Range b_columns = b_rows.next(b.column_blocking.count());

  auto lane = index_lane(runtime);
  const auto all = runtime.vector<CoveredLine>("coverage", b_columns.end);
  lane.submit("coverage", measure_coverage, structure_of(a), out(all.slice(a_rows)),
              out(all.slice(a_columns)));
  lane.submit("coverage", measure_coverage, structure_of(b), out(all.slice(b_rows)),
              out(all.slice(b_columns)));
  const std::vector<CoveredLine> lines = lane.download(all);
  const auto axis = [&](Range part) {
    Coverage::Axis result;
    for (Index line = part.begin; line < part.end; ++line) {
      result.sizes.push_back(static_cast<int>(lines[line].size));
      result.covered.push_back(lines[line].covered);
    }
    return result;
  };
  return {{axis(a_rows), axis(a_columns)}, {axis(b_rows), axis(b_columns)}};
}

double share_of_blocks(const BlockMatrix& matrix) {
  const Index places = matrix.row_blocking.count() * matrix.column_blocking.count();
  return static_cast<double>(matrix.blocks()) / static_cast<double>(larger<Index>(places, 1));
}

}  // namespace

std::optional<DensePlan> plan_dense(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                                    const MultiplyOptions& options, Symmetry of_result) {
  if (options.dense == Dense::never || options.filter_eps > 0) return std::nullopt;
  const bool nearly_empty = share_of_blocks(a) * share_of_blocks(b) < least_shares_for_dense;
  if (options.dense == Dense::where_it_wins && nearly_empty) return std::nullopt;
  const auto [of_a, of_b] = coverage_of(runtime, a, b);
  return plan_dense(of_a, of_b, options, backend::MatrixUnit::available, of_result);
}

}  // namespace runnel::blocksparse::internal
