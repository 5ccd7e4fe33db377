#include "runnel/blocksparse/benchmark/generator.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "runnel/blocksparse/distribution/ownership.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// The number that seeds each matrix.
enum class MatrixId { c = 12341314, a, b };

/// LAPACK's uniform generator, seeded from a place in a matrix, counted from 1.
class Stream {
 public:
  Stream(std::uint64_t row, std::uint64_t rows, std::uint64_t column, MatrixId id) {
    constexpr std::uint64_t scramble = (2029ULL << 36) + (1153ULL << 24) + (3541ULL << 12);
    const std::uint64_t factor = 1 + static_cast<std::uint64_t>(id) % 65536;
    state_ = ((2 * (row - 1 + column * rows) * factor + 1) & mask) ^ scramble;
  }

  double draw() {
    state_ = state_ * 33952834046453 & mask;
    return static_cast<double>(state_) * 0x1p-48;
  }

 private:
  static constexpr std::uint64_t mask = (1ULL << 48) - 1;
  std::uint64_t state_;
};

HostBlockMatrix generate(const ProcessGrid& grid, MatrixId id, const std::vector<int>& row_sizes,
                         const std::vector<int>& column_sizes, double sparsity) {
  const Ownership own = own_blocks(grid, row_sizes, column_sizes);
  const auto rows = static_cast<Index>(row_sizes.size());
  const auto columns = static_cast<Index>(column_sizes.size());
  HostBlockMatrix matrix = zero_matrix(row_sizes, column_sizes);

  // The gaps between blocks, in row-major order, are geometric.
  Stream gaps(7, 42, 3, id);
  const auto next_gap = [&] {
    if (sparsity == 0) return Index{1};
    return 1 + static_cast<Index>(std::log(gaps.draw()) / std::log(sparsity));
  };
  Index values = 0;
  for (Index slot = next_gap() - 1; slot < rows * columns; slot += next_gap()) {
    if (!own.holds(slot / columns, slot % columns)) continue;
    ++matrix.row_starts[slot / columns + 1];
    matrix.columns.push_back(static_cast<int>(slot % columns));
    values += Index{row_sizes[slot / columns]} * column_sizes[slot % columns];
  }
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());

  matrix.values.resize(values);
  for_each_block(matrix, [&](int row, int column, double* block) {
    Stream elements(row + 1, rows, column + 1, id);
    std::generate_n(block, row_sizes[row] * column_sizes[column], [&] { return elements.draw(); });
  });
  return matrix;
}

double count_of(const std::vector<int>& sizes) { return static_cast<double>(sizes.size()); }

double bytes_if_full(const std::vector<int>& rows, const std::vector<int>& columns) {
  const auto extent = [](const auto& sizes) { return static_cast<double>(extent_of(sizes)); };
  return matrix_bytes(count_of(rows) * count_of(columns), extent(rows) * extent(columns));
}

double bytes_of_diagonal(const std::vector<int>& sizes) {
  return matrix_bytes(count_of(sizes),
                      std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0));
}

/// The chance that the result has a block, if each k gives it a product with the chance `meeting`.
double share_in_result(const PerfCase& perf, double meeting) {
  if (perf.options.retain_sparsity) return 1 - perf.sparsity_c;
  const double unreached = std::pow(1 - meeting, count_of(perf.k_sizes));
  return 1 - unreached * (perf.options.beta != 0 ? perf.sparsity_c : 1);
}

}  // namespace

Problem generate_problem(const ProcessGrid& grid, const PerfCase& perf) {
  const auto operand = [&](MatrixId id, Op op, const std::vector<int>& rows,
                           const std::vector<int>& columns, double sparsity) {
    const bool flipped = op == Op::transpose;
    return upload(grid.runtime(),
                  generate(grid, id, flipped ? columns : rows, flipped ? rows : columns, sparsity));
  };
  const BlockMatrix a =
      operand(MatrixId::a, perf.options.op_a, perf.m_sizes, perf.k_sizes, perf.sparsity_a);
  const BlockMatrix b =
      perf.b == MatrixB::independent
          ? operand(MatrixId::b, perf.options.op_b, perf.k_sizes, perf.n_sizes, perf.sparsity_b)
          : scaled(grid.runtime(), perf.b == MatrixB::minus_a ? -1 : 1, a);
  return {a, b, operand(MatrixId::c, Op::none, perf.m_sizes, perf.n_sizes, perf.sparsity_c),
          perf.options};
}

Footprint footprint_of(const PerfCase& perf) {
  const MultiplyOptions& options = perf.options;
  const auto copies = [](Op op) { return op == Op::none ? 1 : 2; };
  const double in_a = 1 - perf.sparsity_a;
  const double in_b = 1 - perf.sparsity_b;
  const double full_c = bytes_if_full(perf.m_sizes, perf.n_sizes);
  const double meeting = in_a * in_b;
  Footprint need{
      copies(options.op_a) * in_a * bytes_if_full(perf.m_sizes, perf.k_sizes),
      copies(options.op_b) * in_b * bytes_if_full(perf.k_sizes, perf.n_sizes),
      (1 - perf.sparsity_c) * full_c, share_in_result(perf, meeting) * full_c,
      meeting * count_of(perf.m_sizes) * count_of(perf.n_sizes) * count_of(perf.k_sizes)};
  need.factor_blocks =
      (in_a * count_of(perf.m_sizes) + in_b * count_of(perf.n_sizes)) * count_of(perf.k_sizes);
  need.lines = count_of(perf.m_sizes) + count_of(perf.n_sizes) + count_of(perf.k_sizes);
  if (perf.b == MatrixB::independent) return need;

  // On C's diagonal, each block of A meets its own copy.
  need.c += (share_in_result(perf, in_a) - share_in_result(perf, meeting)) *
            bytes_of_diagonal(perf.m_sizes);
  need.products += (in_a - meeting) * count_of(perf.m_sizes) * count_of(perf.k_sizes);
  return need;
}

}  // namespace runnel::blocksparse::internal
