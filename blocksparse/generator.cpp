#include "blocksparse/generator.hpp"

#include <cmath>
#include <cstdint>
#include <numeric>

namespace runnel::blocksparse {
namespace {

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

}  // namespace

HostBlockMatrix generate(MatrixId id, const std::vector<int>& row_sizes,
                         const std::vector<int>& column_sizes, double sparsity) {
  const auto rows = static_cast<Index>(row_sizes.size());
  const auto columns = static_cast<Index>(column_sizes.size());
  HostBlockMatrix matrix{row_sizes, column_sizes, std::vector<Index>(rows + 1), {}, {}};

  // The gaps between blocks, in row-major order, are geometric.
  Stream gaps(7, 42, 3, id);
  const auto next_gap = [&] {
    if (sparsity == 0) return Index{1};
    return 1 + static_cast<Index>(std::log(gaps.draw()) / std::log(sparsity));
  };
  Index values = 0;
  for (Index slot = next_gap() - 1; slot < rows * columns; slot += next_gap()) {
    ++matrix.row_starts[slot / columns + 1];
    matrix.columns.push_back(static_cast<int>(slot % columns));
    values += Index{row_sizes[slot / columns]} * column_sizes[slot % columns];
  }
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());

  matrix.values.reserve(values);
  for (Index row = 0; row < rows; ++row) {
    for (Index block = matrix.row_starts[row]; block < matrix.row_starts[row + 1]; ++block) {
      const int column = matrix.columns[block];
      Stream elements(row + 1, rows, column + 1, id);
      for (int i = 0; i < row_sizes[row] * column_sizes[column]; ++i) {
        matrix.values.push_back(elements.draw());
      }
    }
  }
  return matrix;
}

}  // namespace runnel::blocksparse
