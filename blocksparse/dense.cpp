#include "blocksparse/dense.hpp"

#include <numeric>

#include "backends/matrix_unit.hpp"
#include "blocksparse/dense_plan.hpp"
#include "blocksparse/pattern.hpp"

namespace runnel::blocksparse {
namespace {

/// Some block rows and columns of a matrix, and their place in a dense copy.
struct Window {
  Places row_places;
  Places column_places;
  Range rows;
  Range columns;
  Range blocks;  ///< Of those rows.

  KOKKOS_INLINE_FUNCTION bool spans(int column) const {
    return column >= columns.begin && column < columns.end;
  }
  KOKKOS_INLINE_FUNCTION bool copies(int row, int column) const {
    return row_places.has(row) && column_places.has(column);
  }
  KOKKOS_INLINE_FUNCTION Index top(int row) const {
    return row_places.corners(row) - row_places.corners(rows.begin);
  }
  KOKKOS_INLINE_FUNCTION Index left(int column) const {
    return column_places.corners(column) - column_places.corners(columns.begin);
  }
};

/// `columns` must be zero.
void measure_coverage(DeviceContext& device, Structure matrix, VectorView<Index> rows,
                      VectorView<Index> columns) {
  device.for_each(
      "cover rows", rows_of(rows), KOKKOS_LAMBDA(Index row) {
        const Range blocks = matrix.blocks_in_row(row);
        rows(row) =
            (matrix.offsets(blocks.end) - matrix.offsets(blocks.begin)) / matrix.row_sizes(row);
      });
  device.for_each(
      "cover columns", rows_of(matrix.columns), KOKKOS_LAMBDA(Index block) {
        Kokkos::atomic_add(&columns(matrix.columns(block)),
                           Index{matrix.row_sizes(matrix.rows(block))});
      });
}

Coverage coverage_of(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  const Index rows = matrix.row_blocking.count();
  const auto both = runtime.vector<Index>("coverage", rows + matrix.column_blocking.count());
  lane.fill(both, 0);
  lane.submit("coverage", measure_coverage, structure_of(matrix), out(both.slice({0, rows})),
              inout(both.slice({rows, both.size()})));
  const std::vector<Index> extents = lane.download(both);
  return {{extents.begin(), extents.begin() + rows}, {extents.begin() + rows, extents.end()}};
}

/// Marks each block in a matrix of zeros, transposed: with its width if `weighted`, else with 1.
void mark_blocks(DeviceContext& device, Structure matrix, Places rows, Places columns,
                 bool weighted, MatrixView<float> marks) {
  device.for_each(
      "mark blocks", rows_of(matrix.columns), KOKKOS_LAMBDA(Index block) {
        const int row = matrix.rows(block);
        const int column = matrix.columns(block);
        if (!rows.has(row) || !columns.has(column)) return;
        marks(columns.corners(column), rows.corners(row)) =
            weighted ? static_cast<float>(matrix.column_sizes(column)) : 1;
      });
}

template <class Real>
void multiply_copies(DeviceContext& device, Op op_b, MatrixView<const Real> a,
                     MatrixView<const Real> b, MatrixView<Real> c) {
  device.gemm(Op::none, op_b, 1, a, b, 0, c);
}

/// A product of the two patterns, which costs far less than listing the block products.
DepthTable depth_table(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                       const DensePlan& plan) {
  auto lane = index_lane(runtime);
  const auto places = [&](const DenseAxis& axis) {
    return runtime.vector_from("ordinals", axis.ordinals, lane);
  };
  const auto table = [&](const DenseAxis& rows, const DenseAxis& columns) {
    return runtime.matrix<float>("block marks", columns.ordinals.back(), rows.ordinals.back());
  };
  DepthTable depths{places(plan.m), places(plan.n), table(plan.m, plan.n)};
  const Vector<Index> k_places = places(plan.k);
  const auto mark = [&](const BlockMatrix& matrix, const Vector<Index>& rows,
                        const Vector<Index>& columns, bool weighted, const Matrix<float>& marks) {
    lane.fill(marks, 0);
    lane.submit("mark blocks", mark_blocks, structure_of(matrix), bundle<Places>(in(rows)),
                bundle<Places>(in(columns)), weighted, inout(marks));
    return in(marks);
  };
  lane.submit("depths", multiply_copies<float>, Op::none,
              mark(b, k_places, depths.column_places, false, table(plan.k, plan.n)),
              mark(a, depths.row_places, k_places, true, table(plan.m, plan.k)),
              out(depths.by_column_and_row));
  return depths;
}

void count_flops(DeviceContext& device, Depths depths, Structure c, VectorView<Index> row_flops) {
  Kokkos::parallel_for(
      "count flops", device.teams(rows_of(row_flops), threads_per_row),
      KOKKOS_LAMBDA(const Team& team) {
        const int row = team.league_rank();
        const Range blocks = c.blocks_in_row(row);
        Index own = 0;
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, blocks.begin, blocks.end),
            [&](Index block) { own += 2 * depths(row, c.columns(block)) * c.volume_of(block); });
        own = team_sum(team, own);
        if (team.team_rank() == 0) row_flops(row) = own;
      });
}

Index flops_within(Runtime& runtime, const DepthTable& depths, const BlockMatrix& c) {
  auto lane = index_lane(runtime);
  const auto row_flops = runtime.vector<Index>("row flops", c.row_blocking.count());
  lane.submit("count flops", count_flops, depths_of(depths), structure_of(c), out(row_flops));
  const std::vector<Index> flops = lane.download(row_flops);
  return std::accumulate(flops.begin(), flops.end(), Index{0});
}

MultiplyResult unfilled_result(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                               const BlockMatrix& old_c, const DensePlan& plan,
                               const MultiplyOptions& options) {
  const DepthTable depths = depth_table(runtime, a, b, plan);
  MultiplyResult result;
  result.c = with_pattern(runtime, old_c.row_blocking, old_c.column_blocking,
                          options.retain_sparsity
                              ? old_c.pattern
                              : product_pattern(runtime, depths, old_c, options.beta != 0));
  result.statistics.flops = result.statistics.dense_flops = flops_within(runtime, depths, result.c);
  return result;
}

bool is_full(const BlockMatrix& matrix) {
  return matrix.blocks() == matrix.row_blocking.count() * matrix.column_blocking.count();
}

void spread_blocks(DeviceContext& device, Structure matrix, VectorView<const double> values,
                   Window window, Op op, MatrixView<double> dense) {
  for_each_share(
      device, "spread blocks", matrix, rows_of(values), window.blocks,
      KOKKOS_LAMBDA(Index block, Share share) {
        const int row = matrix.rows(block);
        const int column = matrix.columns(block);
        if (!window.spans(column) || !window.copies(row, column)) return;
        const double* source = &values(matrix.offsets(block));
        const int height = matrix.row_sizes(row);
        const int width = matrix.column_sizes(column);
        const Index top = window.top(row);
        const Index left = window.left(column);
        // Neighbouring threads write neighbouring values.
        for (int v = share.first; v < height * width; v += share.step) {
          if (op == Op::none) {
            dense(top + v % height, left + v / height) = source[v];
          } else {
            dense(left + v % width, top + v / width) = source[v / width + v % width * height];
          }
        }
      });
}

struct OldC {
  double beta;
  Structure structure;
  VectorView<const double> values;
};

void collect_blocks(DeviceContext& device, double alpha, MatrixView<const double> dense,
                    Window window, OldC old, Structure c, VectorView<double> values) {
  for_each_share(
      device, "collect blocks", c, rows_of(values), window.blocks,
      KOKKOS_LAMBDA(Index block, Share share) {
        const int row = c.rows(block);
        const int column = c.columns(block);
        if (!window.spans(column)) return;
        const Index kept = old.beta != 0 ? old.structure.find(row, column) : Structure::absent;
        const bool copied = window.copies(row, column);
        const int height = c.row_sizes(row);
        const int volume = c.volume_of(block);
        const Index top = window.top(row);
        const Index left = window.left(column);
        double* target = &values(c.offsets(block));
        for (int v = share.first; v < volume; v += share.step) {
          const double sum = copied ? dense(top + v % height, left + v / height) : 0;
          const double before =
              kept == Structure::absent ? 0 : old.values(old.structure.offsets(kept) + v);
          target[v] = alpha * sum + old.beta * before;
        }
      });
}

/// A block matrix, and where its blocks lie in dense copies.
class DenseLayout {
 public:
  DenseLayout(Runtime& runtime, const BlockMatrix& matrix, const DenseAxis& rows,
              const DenseAxis& columns) {
    auto lane = index_lane(runtime);
    row_corners_ = runtime.vector_from("dense corners", rows.corners, lane);
    column_corners_ = runtime.vector_from("dense corners", columns.corners, lane);
    row_starts_ = lane.download(matrix.pattern.row_starts);
  }

  auto window(Range rows, Range columns) const {
    return bundle<Window>(bundle<Places>(in(row_corners_)), bundle<Places>(in(column_corners_)),
                          rows, columns, Range{row_starts_[rows.begin], row_starts_[rows.end]});
  }

 private:
  Vector<Index> row_corners_;
  Vector<Index> column_corners_;
  std::vector<Index> row_starts_;
};

}  // namespace

std::optional<MultiplyResult> multiply_densely(Runtime& runtime, const BlockMatrix& a,
                                               const BlockMatrix& b, const BlockMatrix& old_c,
                                               const MultiplyOptions& options) {
  if (options.dense == Dense::never || options.filter_eps > 0) return std::nullopt;
  const Coverage of_a = coverage_of(runtime, a);
  const auto plan =
      plan_dense(a, of_a, b, coverage_of(runtime, b), options, backend::MatrixUnit::available);
  if (!plan) return std::nullopt;
  const DenseAxis& m = plan->m;
  const DenseAxis& n = plan->n;
  const DenseAxis& k = plan->k;

  // B is copied transposed, which is the form that the vendors' GEMMs run fastest.
  const DenseLayout in_a(runtime, a, m, k);
  const DenseLayout in_b(runtime, b, k, n);
  const auto room = [&](const char* name, const DenseAxis& rows, Index columns) {
    constexpr Index aligned_rows = 16;
    return runtime.matrix<double>(name, round_up(rows.widest_strip(), aligned_rows), columns);
  };
  const Range all_k{0, a.column_blocking.count()};
  const Range depth = k.elements(all_k);
  const auto room_for_a = room("dense A", m, depth.size());
  const auto room_for_b = room("dense B", n, depth.size());
  const auto room_for_c = room("dense C", m, n.widest_strip());

  auto lane = runtime.device_lane("dense");
  const auto spread = [&](const BlockMatrix& matrix, const DenseLayout& layout, Range rows,
                          Range columns, Op op, const Matrix<double>& room) {
    if (!is_full(matrix)) lane.fill(room, 0);
    lane.submit("spread blocks", spread_blocks, structure_of(matrix), in(matrix.values),
                layout.window(rows, columns), op, inout(room));
  };

  std::optional<MultiplyResult> result;
  std::optional<DenseLayout> in_c;
  for (const Range columns : n.strips) {
    const Range width{0, n.elements(columns).size()};
    const auto dense_b = room_for_b.slice(width);
    spread(b, in_b, all_k, columns, Op::transpose, room_for_b);
    for (const Range rows : m.strips) {
      const Range height{0, m.elements(rows).size()};
      const auto dense_a = room_for_a.slice(height);
      const auto dense_c = room_for_c.block(height, width);
      spread(a, in_a, rows, all_k, Op::none, room_for_a);
      lane.submit("dense gemm", multiply_copies<double>, Op::transpose, in(dense_a), in(dense_b),
                  out(dense_c));
      if (!result) {  // C's blocks are found behind the first GEMM.
        result = unfilled_result(runtime, a, b, old_c, *plan, options);
        in_c.emplace(runtime, result->c, m, n);
      }
      lane.submit("collect blocks", collect_blocks, options.alpha, in(dense_c),
                  in_c->window(rows, columns),
                  bundle<OldC>(options.beta, structure_of(old_c), in(old_c.values)),
                  structure_of(result->c), inout(result->c.values));
      ++result->statistics.dense_gemms;
    }
  }
  return result;
}

}  // namespace runnel::blocksparse
