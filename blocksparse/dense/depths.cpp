#include "runnel/blocksparse/dense/depths.hpp"

namespace runnel::blocksparse::internal {
namespace {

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

void multiply_marks(DeviceContext& device, Rounding rounding, MatrixView<const float> a,
                    MatrixView<const float> b, MatrixView<float> c) {
  device.gemm(Op::none, Op::none, 1, a, b, 0, c, rounding);
}

/// TF32 is faster, and holds whole numbers up to 2^11 exactly.
Rounding exact_for(const Blocking& blocking) {
  return blocking.counts_by_size.rbegin()->first <= 2048 ? Rounding::tf32 : Rounding::none;
}

void count_flops(DeviceContext& device, Depths depths, Structure c, VectorView<Index> flops) {
  const auto of_block = KOKKOS_LAMBDA(Index block) {
    return 2 * depths(c.rows(block), c.columns(block)) * c.volume_of(block);
  };
  device.reduce("count flops", rows_of(c.columns), of_block, flops);
}

}  // namespace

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
  lane.submit("depths", multiply_marks, exact_for(a.column_blocking),
              mark(b, k_places, depths.column_places, false, table(plan.k, plan.n)),
              mark(a, depths.row_places, k_places, true, table(plan.m, plan.k)),
              out(depths.by_column_and_row));
  return depths;
}

Index flops_within(Runtime& runtime, const DepthTable& depths, const BlockMatrix& c) {
  auto lane = index_lane(runtime);
  const auto flops = runtime.vector<Index>("flops", 1);
  lane.submit("count flops", count_flops, depths_of(depths), structure_of(c), out(flops));
  return lane.download_last(flops);
}

}  // namespace runnel::blocksparse::internal
