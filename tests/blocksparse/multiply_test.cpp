#include "runnel/backends/build_info.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/core/job/mpi_session.hpp"
#include "tests/blocksparse/oracle.hpp"

namespace runnel::test {
namespace {

class MultiplyOnRanks : public testing::TestWithParam<Kernels> {
 protected:
  struct Checked {
    HostBlockMatrix own_part;
    Statistics statistics;
  };

  Checked expect_plain_product(const Blocks& a, const Blocks& b, const Blocks& c,
                               const MultiplyOptions& options) {
    return expect_product_of_stored(a.stored_for(options.op_a), b.stored_for(options.op_b), c,
                                    options);
  }

  Checked expect_product_of_stored(const Blocks& a, const Blocks& b, const Blocks& c,
                                   const MultiplyOptions& options) {
    const MultiplyResult result = multiply(grid, a.on(grid), b.on(grid), c.on(grid), options);
    Checked checked{download(runtime, result.c),
                    totals_over(grid, result.statistics, {}).statistics};
    Statistics counted;
    expect_same(checked.own_part,
                plain_product(a.with_both_triangles().stored_for(options.op_a),
                              b.with_both_triangles().stored_for(options.op_b), c, options, counted)
                    .part_on(grid));
    EXPECT_EQ(checked.statistics.flops, counted.flops);
    if (checked.statistics.dense_gemms > 0) return checked;
    EXPECT_EQ(checked.statistics.products, counted.products);
    for (const auto& [sizes, products] : checked.statistics.products_by_sizes) {
      EXPECT_EQ(products, counted.products_by_sizes[sizes]);
    }
    return checked;
  }

  void expect_plain_products(unsigned seeds,
                             const std::function<void(Random&, MultiplyOptions&)>& choose) {
    for (unsigned seed = 0; seed < (grid.ranks() > 1 ? seeds / 3 : seeds); ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed + 100 * grid.ranks());
      const auto sizes = [&] {
        return random_sizes(random, seed % 8 == 7 ? 0 : 1, seed % 8 == 7 ? 2 : 12);
      };
      const std::vector<int> m = sizes();
      const bool is_square = seed % 3 == 1;
      const std::vector<int> n = is_square ? m : sizes();
      const std::vector<int> k = is_square ? m : sizes();
      MultiplyOptions options{random.real(-2, 2), random.chance(0.3) ? 0 : random.real(-2, 2),
                              static_cast<Op>(random.between(0, 1)),
                              static_cast<Op>(random.between(0, 1)), random.chance(0.25)};
      options.copy_bytes = random.chance(0.5) ? 200'000 : 0;  // The first makes several stages.
      choose(random, options);
      const auto matrix = [&](const std::vector<int>& rows, const std::vector<int>& columns) {
        const double share = std::vector{0.0, 0.1, 0.3, 0.3, 0.6, 0.6, 1.0}[random.between(0, 6)];
        return random_blocks(random, rows, columns, share, options.filter_eps > 0 ? 6 : 0);
      };
      std::array operands{matrix(m, k).stored_for(options.op_a),
                          matrix(k, n).stored_for(options.op_b), matrix(m, n)};
      for (Blocks& operand : operands) {
        if (random.chance(0.4)) operand.distribution = random_distribution(random, grid, operand);
        if (is_square && random.chance(0.5)) {
          operand = operand.made(static_cast<Symmetry>(random.between(1, 2)));
        }
      }
      expect_product_of_stored(operands[0], operands[1], operands[2], options);
    }
  }

  static MultiplyOptions by_stacks() {
    MultiplyOptions options;
    options.dense = Dense::never;
    return options;
  }

  Runtime runtime{shuffled(5 + world_rank(), GetParam())};
  ProcessGrid grid{runtime};
};

TEST_P(MultiplyOnRanks, StacksEqualThePlainProductForAnyMixOfBlocks) {
  expect_plain_products(40, [](Random& random, MultiplyOptions& options) {
    options.dense = Dense::never;
    options.matrix_instructions = random.chance(0.5);
    options.batch_bytes = random.chance(0.5) ? 500 : 1 << 20;
  });
}

TEST_P(MultiplyOnRanks, BlocksThatAreUsedOftenEnoughToBeRepackedGiveItToo) {
  if (!(build::has_gpu || RUNNEL_SIMULATED_WAVEFRONTS) || grid.ranks() > 1)
    GTEST_SKIP() << "it is for one GPU's matrix unit";
  Random random(9);
  std::vector<int> outer(30, 23);
  outer.insert(outer.end(), {1, 7, 9, 16, 31, 32, 33, 45});
  const std::vector<int> inner{32, 23, 3, 47, 15, 24};
  const Blocks a = random_blocks(random, outer, inner, 0.95);
  expect_plain_product(a, random_blocks(random, inner, outer, 0.95), {outer, outer, {}},
                       by_stacks());
}

TEST_P(MultiplyOnRanks, DenseGemmsGiveTheSameBlocks) {
  expect_plain_products(24, [](Random& random, MultiplyOptions& options) {
    options.dense = Dense::always;
    options.copy_bytes = random.chance(0.5) ? 100'000 : 1 << 30;
  });
}

TEST_P(MultiplyOnRanks, ADeepDenseProductIsSummedOverSeveralGemms) {
  Random random(12);
  const std::vector<int> outer{5, 13};
  const std::vector<int> inner(90, 7);
  MultiplyOptions options{1.5, -0.5};
  options.dense = Dense::always;
  options.copy_bytes = 20'000;
  const Blocks a = random_blocks(random, outer, inner, 0.8);
  const Blocks b = random_blocks(random, inner, outer, 0.8);
  const Blocks c = random_blocks(random, outer, outer, 1);
  EXPECT_GT(expect_plain_product(a, b, c, options).statistics.dense_gemms, 30);
}

TEST_P(MultiplyOnRanks, FiltersByDbcsrsRule) {
  expect_plain_products(24, [](Random& random, MultiplyOptions& options) {
    options.filter_eps = std::pow(10, random.real(-5, -1));
  });
}

TEST_P(MultiplyOnRanks, FilterMovesNoBlockByTwiceItsThreshold) {
  Random random(4);
  const std::vector<int> sizes = random_sizes(random, 14, 14);
  const Blocks a = random_blocks(random, sizes, sizes, 0.7, 6);
  const Blocks none{sizes, sizes, {}};
  MultiplyOptions options;
  options.filter_eps = 1e-2;
  const MultiplyResult rough = multiply(grid, a.on(grid), a.on(grid), options);
  Statistics counted;
  const BlockMatrix exact = plain_product(a, a, none, {}, counted).on(grid);

  const BlockMatrix error = add(runtime, 1, rough.c, -1, exact);
  EXPECT_EQ(filtered(runtime, error, 2 * options.filter_eps).blocks(), 0);
  EXPECT_LT(totals_over(grid, rough.statistics, {}).statistics.products, counted.products / 2);
  EXPECT_LT(total_blocks(grid, rough.c), total_blocks(grid, exact));
}

TEST_P(MultiplyOnRanks, DenseGemmTakesOverOnlyWhereItWins) {
  Random random(6);
  const std::vector<int> sizes(240, 2);
  const Blocks full = random_blocks(random, {sizes.begin(), sizes.begin() + 40}, sizes, 1);
  const Statistics of_full = expect_plain_product(full, full.stored_for(Op::transpose),
                                                  {full.row_sizes, full.row_sizes, {}}, {})
                                 .statistics;
  EXPECT_EQ(of_full.dense_flops, of_full.flops);
  EXPECT_EQ(of_full.stacks, 0);

  const std::vector<int> large(360, 8);
  Blocks diagonal{large, large, {}};
  for (int i = 0; i < 360; ++i) diagonal.blocks[{i, i}] = random.reals(64);
  EXPECT_EQ(expect_plain_product(diagonal, diagonal, diagonal, {}).statistics.dense_gemms, 0);
}

TEST_P(MultiplyOnRanks, TellsHomogeneousStacksFromMixedOnes) {
  Random random(7);
  const auto mixed_share = [&](const std::vector<int>& outer, const std::vector<int>& inner) {
    const Blocks a = random_blocks(random, outer, inner, 1);
    const Statistics found =
        expect_plain_product(a, a.stored_for(Op::transpose), {outer, outer, {}}, by_stacks())
            .statistics;
    return static_cast<double>(found.mixed_products) / static_cast<double>(found.products);
  };
  EXPECT_EQ(mixed_share({5, 13, 5, 13}, {7, 7, 7}), 0);
  if (grid.ranks() == 1) {
    EXPECT_EQ(mixed_share({5, 13}, {7, 8}), 1);
  }
}

TEST_P(MultiplyOnRanks, CoversRowsWiderThanOneBitmap) {
  Random random(1);
  const std::vector<int> few{2, 3};
  const std::vector<int> many(600'000, 1);
  const Blocks a = random_blocks(random, few, few, 1);
  const Blocks b = random_blocks(random, few, many, 0.002);
  MultiplyOptions options = by_stacks();
  options.beta = 1;
  expect_plain_product(a, b, random_blocks(random, few, many, 0.001), options);
}

TEST_P(MultiplyOnRanks, MergesRowsWhoseBlocksLieFarApart) {
  Random random(5);
  const std::vector<int> few(9, 2);
  const std::vector<int> many(700'000, 1);
  // Rows of under 256 marks get a small team, and the longest here overflow any team's room.
  for (const int in_each_row : {3, 20, 400, 3000}) {
    Blocks b{few, many, {}};
    for (int block = 0; block < 9 * in_each_row; ++block) {
      b.blocks[{block % 9, random.between(0, 5 * in_each_row - 1) * (140'000 / in_each_row)}] =
          random.reals(2);
    }
    expect_plain_product(random_blocks(random, few, few, 0.6), b, {few, many, {}}, by_stacks());
  }
}

TEST_P(MultiplyOnRanks, TakesManyShortRows) {
  Random random(10);
  const Blocks a = banded_blocks(random, 3000, 2, 2);
  MultiplyOptions options;
  options.batch_bytes = 1 << 18;
  expect_plain_product(a, a, a, options);
}

TEST_P(MultiplyOnRanks, AReusedPlanGivesTheProductOfNewValues) {
  Random random(11);
  const std::vector<int> sizes = random_sizes(random, 11, 11);
  for (const auto& [dense, eps, copy_bytes] : {std::tuple{Dense::never, 0.0, 0},
                                               {Dense::never, 0.0, 3000},
                                               {Dense::always, 0.0, 200'000},
                                               {Dense::never, 1e-2, 200'000}}) {
    MultiplyPlan plan;
    MultiplyOptions options{1.5, 0.5, Op::none, Op::transpose, false, eps, dense};
    options.copy_bytes = copy_bytes;
    options.plan = &plan;
    Blocks a = random_blocks(random, sizes, sizes, 0.4, 4);
    const auto is_reused = [&] {
      return expect_plain_product(a, a, a, options).statistics.reused_plans == 1;
    };
    EXPECT_FALSE(is_reused());
    for (auto& block : a.blocks)
      block.second = random.reals(static_cast<Index>(block.second.size()));
    options.alpha = -1;
    EXPECT_TRUE(is_reused());
    a.blocks.erase(a.blocks.begin());  // Only its owners can tell.
    EXPECT_FALSE(is_reused());
    options.beta = 0;
    EXPECT_FALSE(is_reused());
  }
}

TEST_P(MultiplyOnRanks, GivesTheSameBitsInEveryRunOfSeveralStages) {
  Random random(13);
  const std::vector<int> sizes(40, 5);
  const Blocks a = random_blocks(random, sizes, sizes, 0.3);
  MultiplyOptions options = by_stacks();
  options.copy_bytes = 40'000;
  const Values first = expect_plain_product(a, a, a, options).own_part.values;
  EXPECT_EQ(expect_plain_product(a, a, a, options).own_part.values, first);
}

TEST_P(MultiplyOnRanks, GivesTheSameBitsWhateverTheBatches) {
  Random random(2);
  const std::vector<int> sizes(60, 5);
  const Blocks a = random_blocks(random, sizes, sizes, 0.3);
  MultiplyOptions in_pieces = by_stacks();
  in_pieces.batch_bytes = 10'000;
  const Values at_once = expect_plain_product(a, a, a, by_stacks()).own_part.values;
  EXPECT_EQ(expect_plain_product(a, a, a, in_pieces).own_part.values, at_once);
}

TEST_P(MultiplyOnRanks, VectorTestNoticesOneWrongValue) {
  Random random(8);
  const std::vector<int> sizes = random_sizes(random, 9, 9);
  const Blocks a = random_blocks(random, sizes, sizes, 0.5);
  const Problem problem{a.on(grid),
                        a.stored_for(Op::transpose).on(grid),
                        a.on(grid),
                        {-1.5, 0.5, Op::none, Op::transpose}};
  Statistics counted;
  Blocks product = plain_product(a, a, a, problem.options, counted);
  EXPECT_LT(vector_test(grid, problem, product.on(grid)), 0.1);
  for (const double error : {1e-6, std::nan("")}) {
    product.blocks.rbegin()->second.back() += error;
    EXPECT_GT(vector_test(grid, problem, product.on(grid)), 1);
  }
}

TEST_P(MultiplyOnRanks, RefusesMatricesThatDoNotFitTogether) {
  Random random(3);
  const BlockMatrix a = random_blocks(random, {2, 3}, {3, 2}, 1).on(grid);
  EXPECT_THAT(message_of<UsageError>([&] { multiply(grid, a, a, a); }),
              HasSubstr("columns of op(A)"));
  EXPECT_THAT(message_of<UsageError>([&] {
                upload(runtime, {{1}, {1}, {0, 1}, {1}, {0.5}});
              }),
              HasSubstr("within the matrix"));
  if (grid.ranks() == 1) return;
  const BlockMatrix whole = upload(runtime, random_blocks(random, {2, 2}, {2, 2}, 1).compressed());
  EXPECT_THAT(message_of<UsageError>([&] { multiply(grid, whole, whole); }),
              HasSubstr("belong to another"));
  const BlockMatrix misplaced =
      upload(runtime, zero_matrix({2}, {2}, Symmetry::none, {{grid.p()}, {0}}));
  EXPECT_THAT(message_of<UsageError>([&] { multiply(grid, misplaced, misplaced); }),
              HasSubstr("outside the"));
}

INSTANTIATE_TEST_SUITE_P(Each, MultiplyOnRanks, both_kernels(), kernels_name);

}  // namespace
}  // namespace runnel::test
