#include "runnel/hpl/panel/panel.hpp"

#include <cmath>
#include <utility>

#include "runnel/backends/residency.hpp"
#include "runnel/hpl/panel/portable_leaf.hpp"
#include "runnel/hpl/panel/streaming_leaf.hpp"

namespace runnel::hpl::internal {
namespace {

constexpr Index leaves_per_strip = 4;

template <class Real>
void solve_beside_leaf(DeviceContext& device, const Leaf<Real>& leaf) {
  const Range top{leaf.begin, leaf.end};
  device.trsm({Side::left, Triangle::lower, Op::none, Diagonal::unit},
              block_of(leaf.panel, top, top),
              block_of(leaf.panel, top, {leaf.end, leaf.solved_end}));
}

template <class Real>
void factor_leaf_portably(DeviceContext& device, const Leaf<Real>& leaf) {
  PortableLeaf<Real>{leaf}.factor(device);
  solve_beside_leaf(device, leaf);
}

/// A Leaf on one CPU core, in loops down the columns, which the compiler vectorises.
template <class Real>
struct ColumnLeaf : Leaf<Real> {
  static constexpr int width = 8;

  void operator()(backend::Block /*block*/) const {
    const MatrixView<Real>& a = this->panel;
    const Index rows = rows_of(a);
    for (Index c = this->begin; c < this->end; ++c) {
      Real* column = &a(0, c);
      Index row = c;
      Real largest = 0;
      for (Index i = c; i < rows; ++i) {
        if (__builtin_expect(std::abs(column[i]) > largest, 0)) largest = std::abs(column[row = i]);
      }
      this->pivots(c) = this->first_row + static_cast<int>(row);
      for (Index j = 0; j < columns_of(a); ++j) std::swap(a(c, j), a(row, j));

      const Real pivot = column[c];
      if (pivot == 0) continue;
      for (Index i = c + 1; i < rows; ++i) column[i] /= pivot;
      for (Index j = c + 1; j < this->end; ++j) {
        Real* target = &a(0, j);
        const Real factor = target[c];
        for (Index i = c + 1; i < rows; ++i) target[i] -= column[i] * factor;
      }
    }
  }
};

template <class Real>
void factor_leaf_by_columns(DeviceContext& device, const Leaf<Real>& leaf) {
  device.launch("column leaf", {}, ColumnLeaf<Real>{leaf});
  solve_beside_leaf(device, leaf);
}

/// A process keeps to one device, so the driver is asked once.
[[maybe_unused]] int most_blocks() {
  static const int blocks = backend::most_resident_blocks();
  return blocks;
}

template <class Real, class Kernel>
void factor_leaf_in_blocks(DeviceContext& device, const Leaf<Real>& leaf) {
  // A short panel gets spare blocks, which share the swaps in its other columns.
  constexpr Index columns_per_block = 128;
  const Index for_rows = ceil_div<Index>(rows_of(leaf.panel) - leaf.begin, Kernel::rows_per_block);
  const Index for_swaps = columns_of(leaf.panel) / columns_per_block;
  const backend::Grid grid{smaller<Index>(larger(for_rows, for_swaps), most_blocks()),
                           Kernel::max_threads, sizeof(typename Kernel::Shared), true};
  device.launch("leaf", grid, Kernel{leaf});
}

template <class Real>
struct LeafKernel {
  int width;
  void (*factor)(DeviceContext&, const Leaf<Real>&);
};

/// The widest leaf whose rows fit into the card's registers, or else the one that streams them.
template <class Real, class Kernel, class... Narrower>
LeafKernel<Real> choose_leaf(Index rows) {
  if (rows <= Index{Kernel::rows_per_block} * most_blocks()) {
    return {Kernel::width, factor_leaf_in_blocks<Real, Kernel>};
  }
  if constexpr (sizeof...(Narrower) > 0) return choose_leaf<Real, Narrower...>(rows);
  return {StreamingLeaf<Real>::width, factor_leaf_in_blocks<Real, StreamingLeaf<Real>>};
}

template <class Real>
class PanelFactorization {
 public:
  PanelFactorization(DeviceContext& device, const Leaf<Real>& whole)
      : device_(device), leaf_(whole) {
    if (device.kernels() != Kernels::tuned) return;
    if constexpr (backend::has_groups) {
      if (most_blocks() == 0) return;  // Only the portable leaf needs no cooperative launch.
      kernel_ = choose_leaf<Real, RegisterLeaf<Real, 32, 1>, RegisterLeaf<Real, 16, 2>,
                            RegisterLeaf<Real, 8, 4>>(rows_of(whole.panel));
    } else {
      kernel_ = {ColumnLeaf<Real>::width, factor_leaf_by_columns<Real>};
    }
  }

  /// By halves, so that most of the work is large GEMMs.
  void factor(Range columns) {
    const Index strip = leaves_per_strip * kernel_.width;
    if (columns.size() <= strip) return factor_strip(columns);
    const Range left{columns.begin, columns.begin + round_up(columns.size() / 2, strip)};
    const Range right{left.end, columns.end};
    factor(left);
    device_.trsm({Side::left, Triangle::lower, Op::none, Diagonal::unit}, part(left, left),
                 part(left, right));
    update(left, right);
    factor(right);
  }

 private:
  /// Leaf after leaf. Each solves for the rest of the strip itself, which spares small TRSMs.
  void factor_strip(Range strip) {
    leaf_.solved_end = static_cast<int>(strip.end);
    for (leaf_.begin = static_cast<int>(strip.begin); leaf_.begin < strip.end;
         leaf_.begin = leaf_.end) {
      leaf_.end = smaller(leaf_.begin + kernel_.width, leaf_.solved_end);
      kernel_.factor(device_, leaf_);
      update({leaf_.begin, leaf_.end}, {leaf_.end, strip.end});
    }
  }

  void update(Range factored, Range columns) {
    const Range below{factored.end, rows_of(leaf_.panel)};
    device_.gemm(Op::none, Op::none, -1, part(below, factored), part(factored, columns), 1,
                 part(below, columns));
  }

  MatrixView<Real> part(Range rows, Range columns) const {
    return block_of(leaf_.panel, rows, columns);
  }

  DeviceContext& device_;
  Leaf<Real> leaf_;
  LeafKernel<Real> kernel_{PortableLeaf<Real>::width, factor_leaf_portably<Real>};
};

}  // namespace

Index mailboxes_needed() {
  return Index{2} * mailboxes_per_block * backend::device_limits().multiprocessors;
}

template <class Real>
void factor_columns(DeviceContext& device, MatrixView<Real> panel, VectorView<int> pivots,
                    VectorView<backend::Mailbox> mailboxes, Index first_row) {
  const Leaf<Real> whole{panel, pivots, mailboxes, static_cast<int>(first_row), 0, 0, 0};
  PanelFactorization<Real>(device, whole).factor({0, columns_of(panel)});
}

template void factor_columns(DeviceContext&, MatrixView<double>, VectorView<int>,
                             VectorView<backend::Mailbox>, Index);
template void factor_columns(DeviceContext&, MatrixView<float>, VectorView<int>,
                             VectorView<backend::Mailbox>, Index);

}  // namespace runnel::hpl::internal
