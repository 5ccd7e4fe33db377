// LU's whole schedule. `equations_` is A transposed, so its blocks are named (columns, rows).
#include "hpl/lu.hpp"

#include "hpl/panel.hpp"
#include "hpl/rows.hpp"
#include "runnel/runnel.hpp"

namespace runnel::hpl {
namespace {

using Operand = MatrixView<const double>;

/// U12 = inverse(L11) A12, on transposes.
void solve_for_u(DeviceContext& device, Operand l11, MatrixView<double> u12) {
  device.trsm({Side::right, Triangle::lower, Op::transpose, Diagonal::unit}, l11, u12);
}

/// A22 -= L21 U12, on transposes.
void subtract_product(DeviceContext& device, Operand l21, Operand u12, MatrixView<double> a22) {
  device.gemm(Op::none, Op::transpose, -1, u12, l21, 1, a22);
}

void solve_diagonal_block(DeviceContext& device, Operand u11, MatrixView<double> x) {
  device.trsm({Side::left, Triangle::lower, Op::transpose, Diagonal::stored}, u11, x);
}

void subtract_known(DeviceContext& device, Operand u01, Operand known, MatrixView<double> rest) {
  device.gemm(Op::transpose, Op::none, -1, u01, known, 1, rest);
}

/// Columns start on 128-byte lines, and never a large power of two apart, which caches dislike.
Index padded(Index rows) { return round_up<Index>(rows, 32) + 16; }

Matrix<double> padded_matrix(Runtime& runtime, const char* name, Index rows, Index columns) {
  return runtime.matrix<double>(name, padded(rows), columns).slice({0, rows});
}

}  // namespace

void Solver::solve() {
  auto critical = runtime_.device_lane("panel", Priority::high);
  auto bulk = runtime_.device_lane("update");
  const Index blocks = ceil_div(n_, block_size_);

  critical.fill(mailboxes_, backend::Mailbox{});
  if (blocks > 0) factor_panel(critical, 0);
  for (Index k = 0; k < blocks; ++k) {
    // The next panel's columns are updated first, so that it is factored behind the rest.
    const Range next = block(k + 1);
    update(critical, k, next);
    update(bulk, k, {next.end, n_ + 1});
    if (!next.empty()) factor_panel(critical, k + 1);
  }
  back_substitute(bulk);
}

void Solver::factor_panel(DeviceLane& lane, Index k) {
  const Range columns = block(k);
  const auto home = equations_.block(columns, {columns.begin, n_});
  const auto pivots = pivots_.slice(columns);
  const Panel current = panel(k);

  lane.submit("load panel", transpose, in(home), out(current.columns));
  lane.submit("factor panel", factor_columns, inout(current.columns), out(pivots),
              inout(mailboxes_), columns.begin);
  lane.submit("compose swaps", compose_swaps, in(pivots), out(current.row_sources), columns.begin);
  runtime_.device_lane("store").submit("store panel", transpose, in(current.columns), out(home));
}

void Solver::update(DeviceLane& lane, Index k, Range columns) {
  if (columns.empty()) return;
  const Range top = block(k);
  const Panel current = panel(k);
  const auto l11 = current.columns.slice({0, top.size()});
  const auto l21 = current.columns.slice({top.size(), n_ - top.begin});
  const auto u12 = equations_.block(columns, top);
  const auto a22 = equations_.block(columns, {top.end, n_});

  lane.submit("swap rows", permute_rows, in(current.row_sources),
              inout(equations_.block(columns, {top.begin, n_})), top.size());
  lane.submit("trsm", solve_for_u, in(l11), inout(u12));
  lane.submit("gemm", subtract_product, in(l21), in(u12), inout(a22));
}

void Solver::back_substitute(DeviceLane& lane) {
  constexpr Index step = 2048;
  lane.submit("load y", transpose, in(equations_.slice({n_, n_ + 1})), out(solution_));
  for (Index end = n_; end > 0; end -= step) {
    const Range rows{larger<Index>(end - step, 0), end};
    const Range above{0, rows.begin};
    lane.submit("trsv", solve_diagonal_block, in(equations_.block(rows, rows)),
                inout(solution_.slice(rows)));
    lane.submit("gemv", subtract_known, in(equations_.block(rows, above)),
                in(solution_.slice(rows)), inout(solution_.slice(above)));
  }
}

Range Solver::block(Index k) const {
  return {smaller(k * block_size_, n_), smaller((k + 1) * block_size_, n_)};
}

Solver::Panel Solver::panel(Index k) const {
  const Range rows{0, n_ - block(k).begin};
  const Panel& storage = panels_[k % 2];
  return {storage.columns.block(rows, {0, block(k).size()}), storage.row_sources.slice(rows)};
}

Solver::Solver(Runtime& runtime, Index n, Index block_size)
    : runtime_(runtime), n_(n), block_size_(block_size) {
  if (n < 0 || block_size < 1) throw UsageError("LU needs N >= 0 and a block size >= 1");
  equations_ = padded_matrix(runtime, "equations", n + 1, n);
  for (Panel& panel : panels_) {
    panel.columns = padded_matrix(runtime, "panel", n, smaller(block_size, n));
    panel.row_sources = runtime.vector<int>("row sources", n);
  }
  pivots_ = runtime.vector<int>("pivots", n);
  mailboxes_ = runtime.vector<backend::Mailbox>("mailboxes", mailboxes_needed());
  solution_ = runtime.matrix<double>("solution", n, 1);
}

double Solver::device_bytes(Index n, Index block_size) {
  constexpr Index small_vectors = 8;
  const Index columns = n + 2 * smaller(block_size, n) + small_vectors;
  return static_cast<double>(padded(n + 1)) * static_cast<double>(columns) * sizeof(double);
}

}  // namespace runnel::hpl
