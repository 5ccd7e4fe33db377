// Forward and back substitution, a diagonal block at a time.
//
// Every rank keeps all N rows of the right-hand sides, as a term of a sum over the ranks. Swaps and
// updates are then local, and only the rows of one block are sent at a time.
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
      lane_.submit({"load b", phase::solve}, transpose<Real>, in(b_), out(z_));
    } else {
      lane_.fill(z_, 0);
    }
  }

  /// It runs beside the factorisation, so it keeps off the lanes of the rows and columns.
  void forward(const Step& step, const Vector<int>& pivots) {
    const Range rest{step.span.begin, a_.n};
    const auto sources = row_sources_.slice({0, rest.size()});
    lane_.submit({"compose swaps", phase::solve}, compose_swaps, in(pivots.slice(step.span)),
                 out(sources), rest.begin);
    lane_.submit({"swap b", phase::solve}, permute_rows<Real>, in(sources), inout(rows_of_z(rest)),
                 step.width());
    Ranks& all = a_.grid.lanes().all;
    for (const Range block : diagonal_blocks(step.span)) {
      const auto known = rows_of_z(block);
      all.all_reduce("sum b", known);
      solve_diagonal(block, Triangle::upper);
      all.broadcast("share y", known, a_.grid.rank_at(row_of(block), column_of(block)));
      eliminate(block, {block.end, a_.n});
    }
  }

  /// There are no swaps on the way back, so a block's terms all lie in its process row.
  void backward() {
    GridLanes& ranks = a_.grid.lanes();
    const std::vector<Range> blocks = diagonal_blocks({0, a_.n});
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      const auto known = rows_of_z(*block);
      if (a_.rows.owns(block->begin)) ranks.row.all_reduce("sum y", known);
      solve_diagonal(*block, Triangle::lower);
      if (a_.columns.owns(block->begin)) ranks.column.broadcast("share x", known, row_of(*block));
      eliminate(*block, {0, block->begin});
    }
    ranks.all.all_reduce("sum x", z_);
    lane_.submit({"store x", phase::solve}, transpose<Real>, in(z_), out(b_));
  }

 private:
  Matrix<Real> rows_of_z(Range rows) const { return z_.block({0, z_.rows()}, rows); }
  int row_of(Range block) const { return a_.rows.owner_of(block.begin); }
  int column_of(Range block) const { return a_.columns.owner_of(block.begin); }
  bool holds(Range block) const {
    return a_.rows.owns(block.begin) && a_.columns.owns(block.begin);
  }

  /// Each lies on one rank, and there all on the host or all on the device.
  std::vector<Range> diagonal_blocks(Range span) const {
    const Index width = a_.grid.ranks() > 1 || a_.plan.offloads ? a_.rows.block : a_.widest_step();
    return cut_at_multiples(span, width);
  }

  /// L is the upper triangle of what is stored by rows, and U the lower.
  void solve_diagonal(Range block, Triangle stored) {
    if (!holds(block)) return;
    lane_.submit({"solve block", phase::solve}, solve_block<Real>, stored,
                 in(a_.block(a_.columns.local_part(block), a_.rows.local_part(block))),
                 inout(rows_of_z(block)));
  }

  /// Takes the block's solution out of the `others`. It then stays as the term of one rank.
  void eliminate(Range block, Range others) {
    const Range columns = a_.columns.local_part(block);
    const Range rows = a_.rows.local_part(others);
    if (!columns.empty() && !rows.empty()) {
      lane_.submit({"subtract known", phase::solve}, subtract_known<Real>, a_.rows, rows.begin,
                   others.begin, in(a_.block(columns, rows)), in(rows_of_z(block)),
                   out(product_.block({0, z_.rows()}, rows)), inout(rows_of_z(others)));
    }
    if (!holds(block)) lane_.fill(rows_of_z(block), 0);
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
