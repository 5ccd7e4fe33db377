#include "runnel/blocksparse/dense/dense.hpp"

#include "runnel/backends/matrix_unit.hpp"
#include "runnel/blocksparse/dense/dense_copies.hpp"
#include "runnel/blocksparse/dense/depths.hpp"
#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// Sums the extent of the blocks in each block row and column. `columns` must start at zero.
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

/// Both coverages come back in one copy, since the device idles until there is a plan.
std::pair<Coverage, Coverage> coverage_of(Runtime& runtime, const BlockMatrix& a,
                                          const BlockMatrix& b) {
  const Range a_rows{0, a.row_blocking.count()};
  const Range a_columns = a_rows.next(a.column_blocking.count());
  const Range b_rows = a_columns.next(b.row_blocking.count());
  const Range b_columns = b_rows.next(b.column_blocking.count());

  auto lane = index_lane(runtime);
  const auto all = runtime.vector<Index>("coverage", b_columns.end);
  lane.fill(all, 0);
  lane.submit("coverage", measure_coverage, structure_of(a), out(all.slice(a_rows)),
              inout(all.slice(a_columns)));
  lane.submit("coverage", measure_coverage, structure_of(b), out(all.slice(b_rows)),
              inout(all.slice(b_columns)));
  const std::vector<Index> extents = lane.download(all);
  const auto axis = [&](const Blocking& blocking, Range part) {
    return Coverage::Axis{blocking.host_sizes,
                          {extents.begin() + part.begin, extents.begin() + part.end}};
  };
  return {Coverage{axis(a.row_blocking, a_rows), axis(a.column_blocking, a_columns)},
          Coverage{axis(b.row_blocking, b_rows), axis(b.column_blocking, b_columns)}};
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

/// A copy ends in rows of zeros, since an odd number of rows takes cuBLAS 1.4 times as long.
Index padded(Index rows) { return round_up<Index>(rows, 16); }

/// The product is B' A', with B' stored and A transposed by the GEMM: the vendors' fastest form.
void multiply_copies(DeviceContext& device, MatrixView<const double> a,
                     MatrixView<const double> transposed_b, bool adds,
                     MatrixView<double> transposed_c) {
  device.gemm(Op::none, Op::transpose, 1, transposed_b, a, adds ? 1 : 0, transposed_c);
}

}  // namespace

std::optional<MultiplyResult> multiply_densely(Runtime& runtime, const BlockMatrix& a,
                                               const BlockMatrix& b, const BlockMatrix& old_c,
                                               const MultiplyOptions& options) {
  if (options.dense == Dense::never || options.filter_eps > 0) return std::nullopt;
  const auto [of_a, of_b] = coverage_of(runtime, a, b);
  const auto plan = plan_dense(of_a, of_b, options, backend::MatrixUnit::available);
  if (!plan) return std::nullopt;
  const DenseAxis& m = plan->m;
  const DenseAxis& n = plan->n;
  const DenseAxis& k = plan->k;

  const auto room = [&](const char* name, const DenseAxis& rows, Index columns) {
    return runtime.matrix<double>(name, padded(rows.widest_strip()), columns);
  };
  const auto room_for_a = room("dense A", m, k.widest_strip());
  const auto room_for_b = room("dense B", n, k.widest_strip());
  const auto room_for_c = room("dense C", n, padded(m.widest_strip()));
  const auto [along_m, along_n, along_k] = upload_axes(runtime, *plan);

  // All of it runs on one lane, since two GEMMs that run at once slow each other.
  auto lane = runtime.device_lane("blocksparse: dense");
  std::optional<MultiplyResult> result;
  std::vector<Index> row_starts;
  for (const Range columns : n.strips) {
    for (const Range rows : m.strips) {
      const Range of_rows{0, padded(m.elements(rows).size())};
      const Range of_columns{0, padded(n.elements(columns).size())};
      const auto dense_c = room_for_c.block(of_columns, of_rows);
      for (const Range inner : k.strips) {
        const Range of_inner{0, k.elements(inner).size()};
        const auto dense_a = room_for_a.block(of_rows, of_inner);
        const auto dense_b = room_for_b.block(of_columns, of_inner);
        lane.submit("scatter B", scatter_blocks, structure_of(b), in(b.values), Op::transpose,
                    along_n.strip(columns), along_k.strip(inner), out(dense_b));
        lane.submit("scatter A", scatter_blocks, structure_of(a), in(a.values), Op::none,
                    along_m.strip(rows), along_k.strip(inner), out(dense_a));
        lane.submit("dense gemm", multiply_copies, in(dense_a), in(dense_b), inner.begin > 0,
                    inout(dense_c));
      }
      if (!result) {  // C's blocks are found while the first strips are busy.
        result = unfilled_result(runtime, a, b, old_c, *plan, options);
        row_starts = index_lane(runtime).download(result->c.pattern.row_starts);
      }
      lane.submit("gather C", gather_blocks, options.alpha, in(dense_c), along_m.strip(rows),
                  along_n.strip(columns), Range{row_starts[rows.begin], row_starts[rows.end]},
                  bundle<OldC>(options.beta, structure_of(old_c), in(old_c.values)),
                  structure_of(result->c), inout(result->c.values));
      result->statistics.dense_gemms += static_cast<Index>(k.strips.size());
    }
  }
  return result;
}

}  // namespace runnel::blocksparse::internal
