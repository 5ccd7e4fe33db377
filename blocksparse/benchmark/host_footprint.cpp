#include "runnel/blocksparse/benchmark/host_footprint.hpp"

#include <utility>

#include "runnel/support/hash.hpp"

namespace runnel::blocksparse::internal {
namespace {

using Rows = std::vector<std::vector<int>>;

/// The columns of the blocks in each row of op(matrix).
Rows pattern_of(const HostBlockMatrix& matrix, Op op) {
  const bool plain = op == Op::none;
  Rows rows((plain ? matrix.row_sizes : matrix.column_sizes).size());
  for_each_block(matrix, [&](int row, int column, const double* /*values*/) {
    rows[plain ? row : column].push_back(plain ? column : row);
  });
  return rows;
}

double bytes_of(const HostBlockMatrix& matrix, Op op) {
  const double copies = op == Op::none ? 1 : 2;
  return copies * matrix_bytes(static_cast<double>(matrix.columns.size()),
                               static_cast<double>(matrix.values.size()));
}

}  // namespace

Footprint footprint_of(const HostBlockMatrix& a, const HostBlockMatrix& b,
                       const MultiplyOptions& options) {
  Footprint need{bytes_of(a, options.op_a), bytes_of(b, options.op_b)};
  if (options.filter_eps > 0) return need;
  const Rows left = pattern_of(a, options.op_a);
  const Rows right = pattern_of(b, options.op_b);
  const auto& heights = options.op_a == Op::none ? a.row_sizes : a.column_sizes;
  const auto& widths = options.op_b == Op::none ? b.column_sizes : b.row_sizes;

  // One row at random from each stretch, so that a period in the sizes does not mislead.
  constexpr Index most_samples = 256;
  const auto rows = static_cast<Index>(left.size());
  const Index samples = smaller(rows, most_samples);
  std::vector<Index> last_met_in(widths.size(), -1);
  for (Index sample = 0; sample < samples; ++sample) {
    const Range stretch{sample * rows / samples, (sample + 1) * rows / samples};
    const Index row = stretch.begin + static_cast<Index>(mix_bits(sample) % stretch.size());
    const auto weight = static_cast<double>(stretch.size());
    for (const int k : left[row]) {
      for (const int column : right[k]) {
        if (std::exchange(last_met_in[column], row) == row) continue;
        need.c += weight * matrix_bytes(1, static_cast<double>(heights[row]) * widths[column]);
      }
    }
  }

  // A full row that is drawn stands for its whole stretch, but C has at most a block a product.
  std::vector<double> covered(right.size());
  for (std::size_t k = 0; k < right.size(); ++k) {
    for (const int column : right[k]) covered[k] += widths[column];
  }
  double most_values = 0;
  for (Index row = 0; row < rows; ++row) {
    for (const int k : left[row]) {
      need.products += static_cast<double>(right[k].size());
      most_values += heights[row] * covered[k];
    }
  }
  need.c = smaller(need.c, matrix_bytes(need.products, most_values));
  return need;
}

}  // namespace runnel::blocksparse::internal
