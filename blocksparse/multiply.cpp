// The multiply's schedule across the ranks. local_multiply.cpp has each rank's part.
#include "runnel/blocksparse/multiply.hpp"

#include <cmath>
#include <cstdint>

#include "runnel/backends/devices.hpp"
#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/plan.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

/// A and B have both their triangles. A's rows are distributed as C's, and so are B's columns.
MultiplyResult multiply_as_stored(const ProcessGrid& grid, const BlockMatrix& a,
                                  const BlockMatrix& b, const BlockMatrix& c,
                                  const MultiplyOptions& options, Plan& plan) {
  Runtime& runtime = grid.runtime();
  Panels& panels = plan.panels;
  const Factors index = panels.index(a, b, options);
  const BlockMatrix old_c = panels.to_local(c);
  if (options.filter_eps > 0) plan.local = {};  // The products then depend on the values.

  // The next stage's panels travel while this one's are multiplied.
  LocalMultiply sum(runtime, index, old_c, options, plan.local);
  Factors next = panels.fetch(0, index, a, b);
  for (int stage = 0; stage < panels.stages(); ++stage) {
    const Factors now = std::exchange(next, {});
    if (stage + 1 < panels.stages()) next = panels.fetch(stage + 1, index, a, b);
    sum.add(stage, now);
  }

  auto [local_c, statistics] = sum.result();
  if (options.filter_eps > 0 && !options.retain_sparsity) {
    local_c = filtered(runtime, local_c, options.filter_eps);
  }
  statistics += statistics_before_multiply(grid, a, b);
  return {panels.to_global(local_c, c), statistics};
}

const Blocking& rows_after(Op op, const BlockMatrix& matrix) {
  return op == Op::none ? matrix.row_blocking : matrix.column_blocking;
}

const Blocking& columns_after(Op op, const BlockMatrix& matrix) {
  return op == Op::none ? matrix.column_blocking : matrix.row_blocking;
}

/// The rows or the columns of op(matrix), with the owners that they have after `transposed`.
Blocking outer_blocking(Op op, const BlockMatrix& matrix, Side side) {
  const Blocking& own = side == Side::left ? matrix.row_blocking : matrix.column_blocking;
  const Blocking& other = side == Side::left ? matrix.column_blocking : matrix.row_blocking;
  return op == Op::none || own.host_sizes == other.host_sizes ? own : owned_by(other, {});
}

/// op(matrix) as a factor on that side of C. It is nothing if the matrix serves as it is.
std::optional<BlockMatrix> rearranged(const ProcessGrid& grid, Op op, const BlockMatrix& matrix,
                                      Side side, const BlockMatrix& c) {
  const bool is_left = side == Side::left;
  const bool lines_up = is_left ? have_same_owners(matrix.row_blocking, c.row_blocking)
                                : have_same_owners(matrix.column_blocking, c.column_blocking);
  if (op == Op::none && matrix.symmetry == Symmetry::none && lines_up) return std::nullopt;
  const Blocking k = outer_blocking(op, matrix, is_left ? Side::right : Side::left);
  return arranged(grid, op, matrix, is_left ? c.row_blocking : k, is_left ? k : c.column_blocking);
}

void require_valid(const BlockMatrix& a, const BlockMatrix& b, const BlockMatrix& c,
                   const MultiplyOptions& options) {
  if (options.batch_bytes < 1 || options.copy_bytes < 0) {
    throw UsageError("batch_bytes must be positive, and copy_bytes zero or positive");
  }
  if (!std::isfinite(options.filter_eps) || options.filter_eps < 0) {
    throw UsageError("filter_eps must be zero or positive");
  }
  require_equal(columns_after(options.op_a, a), rows_after(options.op_b, b),
                "the columns of op(A) and the rows of op(B)");
  require_equal(rows_after(options.op_a, a), c.row_blocking, "the rows of op(A) and of C");
  require_equal(columns_after(options.op_b, b), c.column_blocking, "the columns of op(B) and of C");
}

}  // namespace

Index usual_copy_bytes() {
  // The strips' sizes decide the last bits, so this must not depend on the free memory, nor on
  // which GPU a rank got.
  static const std::size_t smallest_device = [] {
    std::size_t bytes = SIZE_MAX;
    for (const auto& device : backend::visible_devices())
      bytes = smaller(bytes, device.memory_bytes);
    return bytes;
  }();
  return build::has_gpu ? static_cast<Index>(smallest_device / 4) : Index{4} << 30;
}

MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, const MultiplyOptions& options) {
  require_valid(a, b, c, options);
  MultiplyOptions settled = options;
  if (settled.copy_bytes == 0) settled.copy_bytes = usual_copy_bytes();
  const auto moved_a = rearranged(grid, options.op_a, a, Side::left, c);
  const auto moved_b = rearranged(grid, options.op_b, b, Side::right, c);
  const BlockMatrix& left = moved_a ? *moved_a : a;
  const BlockMatrix& right = moved_b ? *moved_b : b;

  if (options.plan == nullptr) {
    Plan plan{Panels(grid, left, right, c, settled.copy_bytes)};
    return multiply_as_stored(grid, left, right, c, settled, plan);
  }
  std::shared_ptr<KeptPlan>& kept = options.plan->kept_;
  const bool is_reused = KeptPlan::serves(kept.get(), grid, left, right, c, settled);
  if (!is_reused) {
    kept.reset();  // Its memory serves the new one.
    kept = std::make_shared<KeptPlan>(grid, left, right, c, settled);
  }
  MultiplyResult result = multiply_as_stored(grid, left, right, c, settled, kept->plan);
  result.statistics.reused_plans = is_reused ? 1 : 0;
  return result;
}

MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const MultiplyOptions& options) {
  const BlockMatrix none =
      without_blocks(grid.runtime(), outer_blocking(options.op_a, a, Side::left),
                     outer_blocking(options.op_b, b, Side::right));
  return multiply(grid, a, b, none, options);
}

}  // namespace runnel::blocksparse
