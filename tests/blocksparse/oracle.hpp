// Block matrices as maps, with the operations written straight from their definitions.
#pragma once

#include <cmath>
#include <map>
#include <numeric>

#include "runnel/blocksparse.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {

using namespace blocksparse;
using namespace blocksparse::internal;

using Values = std::vector<double>;

inline double squares_of(const Values& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

struct Blocks {
  std::vector<int> row_sizes;
  std::vector<int> column_sizes;
  std::map<std::pair<int, int>, Values> blocks;
  Symmetry symmetry = Symmetry::none;
  Distribution distribution = {};

  HostBlockMatrix compressed() const {
    HostBlockMatrix matrix = zero_matrix(row_sizes, column_sizes, symmetry, distribution);
    for (const auto& [place, values] : blocks) {
      ++matrix.row_starts[place.first + 1];
      matrix.columns.push_back(place.second);
      matrix.values.insert(matrix.values.end(), values.begin(), values.end());
    }
    std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
    return matrix;
  }

  Blocks part_on(const ProcessGrid& grid) const {
    const Ownership own = own_blocks(grid, row_sizes, column_sizes, distribution);
    Blocks part{row_sizes, column_sizes, {}, symmetry, distribution};
    for (const auto& block : blocks) {
      if (own.holds(block.first.first, block.first.second)) part.blocks.insert(block);
    }
    return part;
  }

  BlockMatrix on(const ProcessGrid& grid) const {
    return upload(grid.runtime(), part_on(grid).compressed());
  }

  Blocks stored_for(Op op) const {
    if (op == Op::none) return *this;
    Blocks flipped{column_sizes, row_sizes, {}};
    for (const auto& [place, values] : blocks) {
      auto& block = flipped.blocks[{place.second, place.first}];
      for (int i = 0; i < row_sizes[place.first]; ++i) {
        for (int j = 0; j < column_sizes[place.second]; ++j) {
          block.push_back(values[i + j * row_sizes[place.first]]);
        }
      }
    }
    return flipped;
  }

  Blocks upper_triangle(Symmetry kind) const {
    Blocks triangle{row_sizes, column_sizes, {}, kind, distribution};
    for (const auto& block : blocks) {
      if (block.first.first <= block.first.second) triangle.blocks.insert(block);
    }
    return triangle;
  }

  /// The upper triangle, with the diagonal blocks given that symmetry too.
  Blocks made(Symmetry kind) const {
    Blocks triangle = upper_triangle(kind);
    for (const auto& [place, mirrored] : stored_for(Op::transpose).blocks) {
      if (place.first != place.second) continue;
      Values& values = triangle.blocks[place];
      for (std::size_t v = 0; v < values.size(); ++v)
        values[v] += (kind == Symmetry::symmetric ? 1 : -1) * mirrored[v];
    }
    return triangle;
  }

  Blocks with_both_triangles() const {
    if (symmetry == Symmetry::none) return *this;
    Blocks whole{row_sizes, column_sizes, blocks, Symmetry::none, distribution};
    for (auto [place, values] : stored_for(Op::transpose).blocks) {
      for (double& value : values) value *= symmetry == Symmetry::antisymmetric ? -1 : 1;
      whole.blocks.emplace(place, values);
    }
    return whole;
  }
};

/// Column-major.
inline Values dense_copy(const HostBlockMatrix& matrix) {
  const auto tops = corners_of(matrix.row_sizes);
  const auto lefts = corners_of(matrix.column_sizes);
  Values dense(tops.back() * lefts.back());
  for_each_block(matrix, [&](int row, int column, const double* value) {
    for (Index j = lefts[column]; j < lefts[column + 1]; ++j) {
      for (Index i = tops[row]; i < tops[row + 1]; ++i) dense[i + j * tops.back()] = *value++;
    }
  });
  return dense;
}

inline std::vector<int> random_sizes(Random& random, int fewest, int most) {
  std::vector<int> sizes(random.between(fewest, most));
  for (int& size : sizes) size = random.between(1, random.chance(0.1) ? 80 : 33);
  return sizes;
}

/// The first process row or column often gets most of the blocks, and another may get none.
inline Distribution random_distribution(Random& random, const ProcessGrid& grid,
                                        const Blocks& matrix) {
  const auto owners = [&](std::size_t blocks, int peers) {
    const double to_first = random.real(0, 1.2);
    std::vector<int> list(blocks);
    for (int& owner : list) owner = random.chance(to_first) ? 0 : random.between(0, peers - 1);
    return list;
  };
  return {owners(matrix.row_sizes.size(), grid.p()), owners(matrix.column_sizes.size(), grid.q())};
}

/// Blocks on the diagonal and up to `reach` from it, round the ends too.
inline Blocks banded_blocks(Random& random, int rows, int size, int reach) {
  const std::vector<int> sizes(rows, size);
  Blocks matrix{sizes, sizes, {}};
  for (int row = 0; row < rows; ++row) {
    for (int apart = -reach; apart <= reach; ++apart) {
      matrix.blocks[{row, (row + rows + apart) % rows}] = random.reals(Index{size} * size);
    }
  }
  return matrix;
}

/// The blocks' norms spread over that many decades.
inline Blocks random_blocks(Random& random, const std::vector<int>& rows,
                            const std::vector<int>& columns, double share, double decades = 0) {
  Blocks matrix{rows, columns, {}};
  for (int i = 0; i < static_cast<int>(rows.size()); ++i) {
    for (int j = 0; j < static_cast<int>(columns.size()); ++j) {
      if (!random.chance(share)) continue;
      const double scale = std::pow(10, -decades * random.real(0, 1));
      for (double& value : matrix.blocks[{i, j}] = random.reals(Index{rows[i]} * columns[j]))
        value *= scale;
    }
  }
  return matrix;
}

inline Blocks without_blocks_below(Blocks matrix, double eps) {
  for (auto block = matrix.blocks.begin(); block != matrix.blocks.end();) {
    block =
        std::sqrt(squares_of(block->second)) < eps ? matrix.blocks.erase(block) : std::next(block);
  }
  return matrix;
}

inline Blocks plain_product(const Blocks& a, const Blocks& b, Blocks c,
                            const MultiplyOptions& options, Statistics& counted) {
  if (options.beta == 0 && !options.retain_sparsity) c.blocks.clear();
  for (auto& block : c.blocks) {
    for (double& value : block.second) value *= options.beta;
  }
  std::map<int, int> blocks_in_row;
  for (const auto& block : a.blocks) ++blocks_in_row[block.first.first];

  for (const auto& [left, from_a] : a.blocks) {
    for (auto right = b.blocks.lower_bound({left.second, 0});
         right != b.blocks.lower_bound({left.second + 1, 0}); ++right) {
      const std::pair place{left.first, right->first.second};
      const double bound =
          std::abs(options.alpha) * std::sqrt(squares_of(from_a) * squares_of(right->second));
      if (bound < options.filter_eps / blocks_in_row[left.first]) continue;
      if (c.symmetry != Symmetry::none && place.second < place.first) continue;
      if (options.retain_sparsity && c.blocks.count(place) == 0) continue;
      const int m = c.row_sizes[place.first];
      const int n = c.column_sizes[place.second];
      const int k = a.column_sizes[left.second];
      auto& sum = c.blocks[place];
      sum.resize(Index{m} * n);
      for (int item = 0; item < m * n; ++item) {
        for (int l = 0; l < k; ++l) {
          sum[item] += options.alpha * from_a[item % m + l * m] * right->second[l + item / m * k];
        }
      }
      counted.products += 1;
      counted.flops += Index{2} * m * n * k;
      counted.products_by_sizes[{m, n, k}] += 1;
    }
  }
  return options.retain_sparsity ? c : without_blocks_below(c, options.filter_eps);
}

/// The same blocks exactly, and their values to rounding.
inline void expect_same(const HostBlockMatrix& actual, const Blocks& reference) {
  const HostBlockMatrix expected = reference.compressed();
  EXPECT_EQ(actual.symmetry, expected.symmetry);
  EXPECT_EQ(actual.row_starts, expected.row_starts);
  EXPECT_EQ(actual.columns, expected.columns);
  const auto close = [](double x, double y) { return std::abs(x - y) < 1e-11; };
  EXPECT_TRUE(std::equal(actual.values.begin(), actual.values.end(), expected.values.begin(),
                         expected.values.end(), close));
}

}  // namespace runnel::test
