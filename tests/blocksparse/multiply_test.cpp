#include "blocksparse/multiply.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

using namespace blocksparse;

/// The oracle's matrix: blocks by (row, column).
struct Blocks {
  std::vector<int> row_sizes;
  std::vector<int> column_sizes;
  std::map<std::pair<int, int>, std::vector<double>> blocks;

  HostBlockMatrix compressed() const {
    HostBlockMatrix matrix{
        row_sizes, column_sizes, std::vector<Index>(row_sizes.size() + 1), {}, {}};
    for (const auto& [place, values] : blocks) {
      ++matrix.row_starts[place.first + 1];
      matrix.columns.push_back(place.second);
      matrix.values.insert(matrix.values.end(), values.begin(), values.end());
    }
    std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
    return matrix;
  }

  Blocks stored_for(Op op) const {
    if (op == Op::none) return *this;
    Blocks flipped{column_sizes, row_sizes, {}};
    for (const auto& [place, values] : blocks) {
      auto& block = flipped.blocks[{place.second, place.first}];
      for (int i = 0; i < row_sizes[place.first]; ++i) {
        for (int j = 0; j < column_sizes[place.second]; ++j)
          block.push_back(values[i + j * row_sizes[place.first]]);
      }
    }
    return flipped;
  }
};

Blocks random_blocks(Random& random, const std::vector<int>& rows, const std::vector<int>& columns,
                     double share) {
  Blocks matrix{rows, columns, {}};
  for (int i = 0; i < static_cast<int>(rows.size()); ++i) {
    for (int j = 0; j < static_cast<int>(columns.size()); ++j) {
      if (random.chance(share)) matrix.blocks[{i, j}] = random.reals(Index{rows[i]} * columns[j]);
    }
  }
  return matrix;
}

Blocks reference_product(const Blocks& a, const Blocks& b, Blocks c, const MultiplyOptions& options,
                         Statistics& counted) {
  if (options.beta == 0 && !options.retain_sparsity) c.blocks.clear();
  for (auto& block : c.blocks) {
    for (double& value : block.second) value *= options.beta;
  }
  for (const auto& [left, from_a] : a.blocks) {
    for (auto right = b.blocks.lower_bound({left.second, 0});
         right != b.blocks.lower_bound({left.second + 1, 0}); ++right) {
      const std::pair place{left.first, right->first.second};
      if (options.retain_sparsity && c.blocks.count(place) == 0) continue;
      const Index m = c.row_sizes[place.first];
      const Index n = c.column_sizes[place.second];
      const Index k = a.column_sizes[left.second];
      auto& sum = c.blocks[place];
      sum.resize(m * n);
      for (Index item = 0; item < m * n; ++item) {
        for (Index l = 0; l < k; ++l)
          sum[item] += options.alpha * from_a[item % m + l * m] * right->second[l + item / m * k];
      }
      counted.products += 1;
      counted.flops += 2 * m * n * k;
    }
  }
  return c;
}

class Multiply : public testing::TestWithParam<Kernels> {
 protected:
  HostBlockMatrix expect_reference(const Blocks& a, const Blocks& b, const Blocks& c,
                                   const MultiplyOptions& options) {
    const MultiplyResult result =
        multiply(runtime, upload(runtime, a.stored_for(options.op_a).compressed()),
                 upload(runtime, b.stored_for(options.op_b).compressed()),
                 upload(runtime, c.compressed()), options);
    Statistics counted;
    const HostBlockMatrix expected = reference_product(a, b, c, options, counted).compressed();
    HostBlockMatrix actual = download(runtime, result.c);
    EXPECT_EQ(actual.row_starts, expected.row_starts);
    EXPECT_EQ(actual.columns, expected.columns);
    const auto close = [](double x, double y) { return std::abs(x - y) < 1e-11; };
    EXPECT_TRUE(std::equal(actual.values.begin(), actual.values.end(), expected.values.begin(),
                           expected.values.end(), close));
    EXPECT_EQ(result.statistics.products, counted.products);
    EXPECT_EQ(result.statistics.flops, counted.flops);
    return actual;
  }

  Runtime runtime{shuffled(5, GetParam())};
};

TEST_P(Multiply, EqualsThePlainProductForAnyMixOfBlocks) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto sizes = [&] {
      std::vector<int> blocks(random.between(seed % 8 == 7 ? 0 : 1, 12));
      for (int& size : blocks) size = random.between(1, random.chance(0.1) ? 80 : 33);
      return blocks;
    };
    const auto share = [&] {
      return std::vector{0.0, 0.1, 0.3, 0.3, 0.6, 0.6, 1.0}[random.between(0, 6)];
    };
    const std::vector<int> m = sizes();
    const std::vector<int> n = sizes();
    const std::vector<int> k = sizes();
    const MultiplyOptions options{random.real(-2, 2),
                                  random.chance(0.3) ? 0 : random.real(-2, 2),
                                  static_cast<Op>(random.between(0, 1)),
                                  static_cast<Op>(random.between(0, 1)),
                                  random.chance(0.25),
                                  random.chance(0.5) ? 500 : 1 << 20};
    const Blocks a = random_blocks(random, m, k, share());
    const Blocks b = random_blocks(random, k, n, share());
    expect_reference(a, b, random_blocks(random, m, n, share()), options);
  }
}

TEST_P(Multiply, CoversRowsWiderThanOneBitmap) {
  Random random(1);
  const std::vector<int> few{2, 3};
  const std::vector<int> many(600'000, 1);
  const Blocks a = random_blocks(random, few, few, 1);
  const Blocks b = random_blocks(random, few, many, 0.002);
  expect_reference(a, b, random_blocks(random, few, many, 0.001), {1, 1});
}

TEST_P(Multiply, GivesTheSameBitsWhateverTheBatches) {
  Random random(2);
  const std::vector<int> sizes(90, 5);
  const Blocks a = random_blocks(random, sizes, sizes, 0.3);
  MultiplyOptions in_pieces;
  in_pieces.batch_bytes = 100'000;
  EXPECT_EQ(expect_reference(a, a, a, {}).values, expect_reference(a, a, a, in_pieces).values);
}

TEST_P(Multiply, RefusesMatricesThatDoNotFitTogether) {
  Random random(3);
  const BlockMatrix a = upload(runtime, random_blocks(random, {2, 3}, {3, 2}, 1).compressed());
  EXPECT_THAT(message_of<UsageError>([&] { multiply(runtime, a, a, a); }),
              HasSubstr("columns of op(A)"));
  EXPECT_THAT(message_of<UsageError>([&] {
                upload(runtime, {{1}, {1}, {0, 1}, {1}, {0.5}});
              }),
              HasSubstr("within the matrix"));
}

INSTANTIATE_TEST_SUITE_P(Each, Multiply, both_kernels(), kernels_name);

}  // namespace
}  // namespace runnel::test
