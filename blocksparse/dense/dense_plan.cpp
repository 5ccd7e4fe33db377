// Whether a dense GEMM beats the stacks, and how its operands are laid out.
#include <algorithm>
#include <cmath>

#include "runnel/blocksparse/dense/dense.hpp"
#include "runnel/blocksparse/symbolic/stack_entries.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// The depth table counts in single precision.
constexpr Index longest_exact_depth = Index{1} << 24;

/// The cost model counts time in units of one flop of a dense GEMM on the same device.
struct Costs {
  double per_product;
  double per_stack_flop;
  double per_copied_value;
};
constexpr Costs with_matrix_unit{16000, 3.3, 400};
constexpr Costs without_matrix_unit{2500, 2.5, 150};

template <class Touched>
DenseAxis make_axis(const std::vector<int>& sizes, Index longest_strip, Touched touched) {
  DenseAxis axis{std::vector<Index>(sizes.size() + 1), std::vector<Index>(sizes.size() + 1), {}};
  for (std::size_t block = 0; block < sizes.size(); ++block) {
    axis.corners[block + 1] = axis.corners[block] + (touched(block) ? sizes[block] : 0);
    axis.ordinals[block + 1] = axis.ordinals[block] + (touched(block) ? 1 : 0);
  }
  const Index extent = axis.corners.back();
  const Index even_strip = ceil_div(extent, std::max<Index>(ceil_div(extent, longest_strip), 1));
  axis.strips.emplace_back();
  for (Index block = 0; block < static_cast<Index>(sizes.size()); ++block) {
    if (touched(block) && axis.elements(axis.strips.back()).size() >= even_strip) {
      axis.strips.push_back({block, block});
    }
    ++axis.strips.back().end;
  }
  return axis;
}

double extent(const DenseAxis& axis) { return static_cast<double>(axis.corners.back()); }

double mean_size(const DenseAxis& axis) {
  return extent(axis) / static_cast<double>(axis.ordinals.back());
}

/// A batch of few rows is listed by few teams, and reads all of B for little work.
double slowdown_of_stacks(double products_per_row, Index batch_bytes) {
  constexpr double rows_at_half_speed = 16;
  const double rows = static_cast<double>(batch_bytes) / (sizeof(Product) * products_per_row);
  return 1 + rows_at_half_speed / std::max(rows, 1.0);
}

bool dense_wins(const DensePlan& plan, double stack_flops, Index batch_bytes, const Costs& costs) {
  const auto& [m, n, k] = plan;
  const double products = stack_flops / (2 * mean_size(m) * mean_size(n) * mean_size(k));
  const double copied = extent(m) * extent(k) * static_cast<double>(n.strips.size()) +
                        extent(k) * extent(n) * static_cast<double>(m.strips.size()) +
                        extent(m) * extent(n);
  const double products_per_row = products / static_cast<double>(m.ordinals.back());
  return 2 * extent(m) * extent(n) * extent(k) + costs.per_copied_value * copied <
         (costs.per_product * products + costs.per_stack_flop * stack_flops) *
             slowdown_of_stacks(products_per_row, batch_bytes);
}

}  // namespace

Index DenseAxis::widest_strip() const {
  Index widest = 0;
  for (const Range strip : strips) widest = std::max(widest, elements(strip).size());
  return widest;
}

std::optional<DensePlan> plan_dense(const Coverage& a, const Coverage& b,
                                    const MultiplyOptions& options, bool has_matrix_unit,
                                    Symmetry of_result) {
  const std::vector<int>& k_sizes = a.columns.sizes;
  double stack_flops = 0;
  for (std::size_t k = 0; k < k_sizes.size(); ++k) {
    stack_flops += 2.0 * k_sizes[k] * static_cast<double>(a.columns.covered[k]) *
                   static_cast<double>(b.rows.covered[k]);
  }

  // Most of the room goes to C's tile: the wider it is, the fewer times A and B are copied.
  const double room = static_cast<double>(options.copy_bytes) / sizeof(double);
  DensePlan plan;
  plan.k =
      make_axis(k_sizes, static_cast<Index>(std::ceil(std::sqrt(room) / 4)),
                [&](std::size_t k) { return a.columns.covered[k] > 0 && b.rows.covered[k] > 0; });
  if (stack_flops == 0 || plan.k.corners.back() >= longest_exact_depth) return std::nullopt;

  // Strips of A and B that are s wide, and their product, take 2 s depth + s^2 values.
  const auto depth = static_cast<double>(plan.k.widest_strip());
  const auto strip = static_cast<Index>(std::ceil(std::sqrt(depth * depth + room + 1) - depth));
  plan.m = make_axis(a.rows.sizes, strip, [&](std::size_t row) { return a.rows.covered[row] > 0; });
  plan.n = make_axis(b.columns.sizes, strip,
                     [&](std::size_t column) { return b.columns.covered[column] > 0; });
  if (of_result != Symmetry::none) stack_flops /= 2;
  const Costs& costs = has_matrix_unit ? with_matrix_unit : without_matrix_unit;
  if (options.dense == Dense::always || dense_wins(plan, stack_flops, options.batch_bytes, costs)) {
    return plan;
  }
  return std::nullopt;
}

}  // namespace runnel::blocksparse::internal
