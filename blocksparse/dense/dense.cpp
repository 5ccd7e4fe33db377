#include "runnel/blocksparse/dense/dense.hpp"

#include "runnel/blocksparse/dense/dense_copies.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// A copy ends in rows of zeros, since an odd number of rows takes cuBLAS 1.4 times as long.
Index padded(Index rows) { return round_up<Index>(rows, 16); }

/// The product is B' A', with B' stored and A transposed by the GEMM: the vendors' fastest form.
void multiply_copies(DeviceContext& device, MatrixView<const double> a,
                     MatrixView<const double> transposed_b, bool adds,
                     MatrixView<double> transposed_c) {
  device.gemm(Op::none, Op::transpose, 1, transposed_b, a, adds ? 1 : 0, transposed_c);
}

}  // namespace

Index multiply_densely(Runtime& runtime, const DensePlan& plan, double alpha, const BlockMatrix& a,
                       const BlockMatrix& b, const std::function<DenseTarget()>& target) {
  const auto& [m, n, k] = plan;
  const auto room = [&](const char* name, const DenseAxis& rows, Index columns) {
    return runtime.matrix<double>(name, padded(rows.widest_strip()), columns);
  };
  const auto room_for_a = room("dense A", m, k.widest_strip());
  const auto room_for_b = room("dense B", n, k.widest_strip());
  const auto room_for_c = room("dense C", n, padded(m.widest_strip()));
  const auto [along_m, along_n, along_k] = upload_axes(runtime, plan);

  // All of it runs on one lane, since two GEMMs that run at once slow each other.
  auto lane = runtime.device_lane("blocksparse: dense").in_phase(phase::copies);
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
        lane.submit({"dense gemm", phase::kernels}, multiply_copies, in(dense_a), in(dense_b),
                    inner.begin > 0, inout(dense_c));
      }
      const auto [c, row_starts, beta, old_c] = target();
      lane.submit("gather C", gather_blocks, alpha, in(dense_c), along_m.strip(rows),
                  along_n.strip(columns), Range{row_starts[rows.begin], row_starts[rows.end]},
                  bundle<OldC>(beta, structure_of(old_c), in(old_c.values)), structure_of(c),
                  inout(c.values));
    }
  }
  return static_cast<Index>(m.strips.size() * n.strips.size() * k.strips.size());
}

}  // namespace runnel::blocksparse::internal
