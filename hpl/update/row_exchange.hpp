// Applying a panel's swaps to some columns, so that each rank of a process column gets their top
// rows.
#pragma once

#include "runnel/hpl/panel/panels.hpp"

namespace runnel::hpl::internal {

/// Gives `u` the new top rows that this rank holds, and zeros for the others. Where one of its rows
/// moves up, the old top row that belongs there takes its place.
template <class Real>
void trade_rows(DeviceContext& device, Distribution rows, Index first_row,
                VectorView<const int> sources, MatrixView<const Real> old_top,
                MatrixView<Real> below, MatrixView<Real> u) {
  const Index width = columns_of(u);
  const Index first_below = rows.before(first_row + width);
  for_each_element(
      device, "trade rows", u, KOKKOS_LAMBDA(Index j, Index top_row) {
        const int source = sources(top_row);
        if (!rows.owns(first_row + source)) {
          u(j, top_row) = 0;
        } else if (source < width) {
          u(j, top_row) = old_top(j, source);
        } else {
          Real& moving = below(j, rows.before(first_row + source) - first_below);
          u(j, top_row) = moving;
          moving = old_top(j, sources(source));
        }
      });
}

/// The messages' sizes do not depend on the pivots, so the host never has to wait for them.
template <class Real>
class RowExchange {
 public:
  explicit RowExchange(const LocalMatrix<Real>& matrix) : a_(matrix) {
    const Index columns = a_.grid.p() > 1 ? a_.local_columns() : a_.host_columns();
    old_top_ = padded_matrix<Real>(a_.runtime(), "old top rows", columns, a_.widest_panel());
    u_ = padded_matrix<Real>(a_.runtime(), "U", columns, a_.widest_panel());
  }

  /// Returns the new top rows, in device memory.
  Matrix<Real> swap(DeviceLane& lane, Ranks& ranks, const Step& step, const Panel<Real>& panel,
                    const Target<Real>& target) {
    if (in_place(target)) {
      lane.submit("swap rows", permute_rows<Real>, in(panel.row_sources),
                  inout(target.rows(step.rows())), step.width());
      return target.rows(step.top);
    }
    const auto old_top = old_top_.block(target.columns, {0, step.width()});
    auto u = u_.block(target.columns, {0, step.width()});
    if (!step.top.empty()) lane.copy(target.rows(step.top), old_top);
    ranks.broadcast("top rows", old_top, step.root_row);
    lane.submit("swap rows", trade_rows<Real>, a_.rows, step.span.begin, in(panel.row_sources),
                in(old_top), inout(target.rows(step.below)), out(u));
    ranks.all_reduce("pivot rows", u);
    return u;
  }

  /// Puts what `swap` returned back into the target.
  void store(DeviceLane& lane, const Step& step, const Target<Real>& target,
             const Matrix<Real>& u) {
    if (!in_place(target) && !step.top.empty()) lane.copy(u, target.rows(step.top));
  }

 private:
  bool in_place(const Target<Real>& target) const { return a_.grid.p() == 1 && !target.on_host; }

  const LocalMatrix<Real>& a_;
  Matrix<Real> old_top_;
  Matrix<Real> u_;
};

}  // namespace runnel::hpl::internal
