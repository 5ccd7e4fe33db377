// Forward and back substitution, a panel at a time.
//
// Every rank keeps all N rows of the right-hand sides, as a term of a sum over the ranks. Swaps and
// updates are then local, and only the rows of one diagonal block are ever sent.
#pragma once

#include "runnel/hpl/local_matrix.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

template <class Real>
void solve_block(DeviceContext& device, Triangle stored, MatrixView<const Real> block,
                 MatrixView<Real> z) {
  const Diagonal diagonal = stored == Triangle::upper ? Diagonal::unit : Diagonal::stored;
  device.trsm({Side::right, stored, Op::none, diagonal}, block, z);
}

/// Subtracts `factors` times the known rows from the rows of z that the factors lie in.
template <class Real>
void subtract_known(DeviceContext& device, Distribution rows, Index first_local, Index first_global,
                    MatrixView<const Real> factors, MatrixView<const Real> known,
                    MatrixView<Real> product, MatrixView<Real> z) {
  device.gemm(Op::none, Op::none, 1, known, factors, 0, product);
  for_each_element(
      device, "subtract known", product, KOKKOS_LAMBDA(Index side, Index i) {
        z(side, rows.global_of(first_local + i) - first_global) -= product(side, i);
      });
}

template <class Real>
class Substitution {
 public:
  Substitution(const LocalMatrix<Real>& matrix, const Matrix<Real>& b) : a_(matrix), b_(b) {
    if (b.rows() != a_.n) throw UsageError("the right-hand sides must have N rows");
    if (a_.grid.rank() == 0) {
      lane_.submit("load b", transpose<Real>, in(b_), out(z_));
    } else {
      lane_.fill(z_, 0);
    }
  }

  void forward(const Step& step, const Vector<int>& pivots) {
    const Range rest{step.span.begin, a_.n};
    const auto sources = row_sources_.slice({0, rest.size()});
    lane_.submit("compose swaps", compose_swaps, in(pivots.slice(step.span)), out(sources),
                 rest.begin);
    lane_.submit("swap b", permute_rows<Real>, in(sources), inout(rows_of_z(rest)), step.width());
    eliminate(step, Triangle::upper, {step.span.end, a_.n});
    // The block's rows go back to being a sum.
    if (a_.grid.rank() != 0) lane_.fill(rows_of_z(step.span), 0);
  }

  void backward(const Step& step) { eliminate(step, Triangle::lower, {0, step.span.begin}); }

  void finish() { lane_.submit("store x", transpose<Real>, in(z_), out(b_)); }

 private:
  Matrix<Real> rows_of_z(Range rows) const { return z_.block({0, z_.rows()}, rows); }

  /// Solves for the step's rows on every rank, and takes them out of the `others`. L is the upper
  /// triangle of what is stored by rows, and U the lower.
  void eliminate(const Step& step, Triangle stored, Range others) {
    Ranks& all = a_.grid.lanes().all;
    const int root = a_.grid.rank_at(step.root_row, step.root_column);
    const auto known = rows_of_z(step.span);
    all.all_reduce("sum b", known);
    if (a_.grid.rank() == root) {
      lane_.submit("solve block", solve_block<Real>, stored, in(a_.block(step.columns, step.top)),
                   inout(known));
    }
    all.broadcast("share x", known, root);

    const Range local = a_.rows.local_part(others);
    if (step.columns.empty() || local.empty()) return;
    lane_.submit("subtract known", subtract_known<Real>, a_.rows, local.begin, others.begin,
                 in(a_.block(step.columns, local)), in(known),
                 out(product_.block({0, z_.rows()}, local)), inout(rows_of_z(others)));
  }

  const LocalMatrix<Real>& a_;
  Matrix<Real> b_;
  Runtime& runtime_ = a_.runtime();
  DeviceLane lane_ = runtime_.device_lane("lu: solve", Priority::high);
  Matrix<Real> z_ = runtime_.matrix<Real>("right-hand sides by rows", b_.columns(), a_.n);
  Matrix<Real> product_ = runtime_.matrix<Real>("product", b_.columns(), a_.local_rows());
  Vector<int> row_sources_ = runtime_.vector<int>("row sources", a_.n);
};

}  // namespace runnel::hpl::internal
