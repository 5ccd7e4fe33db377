#include "tests/blocksparse/oracle.hpp"

namespace runnel::test {
namespace {

class BlockAlgebraOnRanks : public testing::Test {
 protected:
  Runtime runtime{shuffled(9)};
  ProcessGrid grid{runtime};
  Random random{11};
  std::vector<int> sizes = random_sizes(random, 10, 10);
  Blocks a = random_blocks(random, sizes, sizes, 0.5, 3);
};

TEST_F(BlockAlgebraOnRanks, AddsAndScales) {
  const Blocks b = random_blocks(random, sizes, sizes, 0.3);
  Blocks sum{sizes, sizes, {}};
  for (const auto& [factor, term] : {std::pair{2.0, a}, std::pair{-3.0, b}}) {
    for (const auto& [place, values] : term.blocks) {
      sum.blocks[place].resize(values.size());
      for (std::size_t v = 0; v < values.size(); ++v) sum.blocks[place][v] += factor * values[v];
    }
  }
  const BlockMatrix found = add(runtime, 4, scaled(runtime, 0.5, a.on(grid)), -3, b.on(grid));
  expect_same(download(runtime, found), sum.part_on(grid));
}

TEST_F(BlockAlgebraOnRanks, FilterKeepsABlockAtTheThreshold) {
  a.blocks[{0, 0}].assign(Index{sizes[0]} * sizes[0], 0);
  a.blocks[{0, 0}].back() = 0.25;
  const Blocks expected = without_blocks_below(a, 0.25);
  ASSERT_EQ(expected.blocks.count({0, 0}), 1);
  ASSERT_LT(expected.blocks.size(), a.blocks.size());
  expect_same(download(runtime, filtered(runtime, a.on(grid), 0.25)), expected.part_on(grid));
}

TEST_F(BlockAlgebraOnRanks, MeasuresEqualThoseOfADenseCopy) {
  const Values dense = dense_copy(a.compressed());
  const Index n = extent_of(sizes);
  double diagonal = 0;
  double largest_row = 0;
  for (Index i = 0; i < n; ++i) {
    diagonal += dense[i + i * n];
    double row = 0;
    for (Index j = 0; j < n; ++j) row += std::abs(dense[i + j * n]);
    largest_row = std::max(largest_row, row);
  }
  const BlockMatrix matrix = a.on(grid);
  EXPECT_NEAR(trace(grid, matrix), diagonal, 1e-11);
  EXPECT_NEAR(frobenius_norm(grid, matrix), std::sqrt(squares_of(dense)), 1e-11);
  EXPECT_NEAR(infinity_norm(grid, matrix), largest_row, 1e-11);
  EXPECT_EQ(trace(grid, upload(runtime, identity_part(grid, sizes))), n);
}

TEST_F(BlockAlgebraOnRanks, BlocksGoToTheirOwnersAndBack) {
  const Blocks none{sizes, sizes, {}};
  const Blocks& on_rank_0 = grid.rank() == 0 ? a : none;
  const BlockMatrix spread = distributed(grid, upload(runtime, on_rank_0.compressed()));
  expect_same(download(runtime, spread), a.part_on(grid));
  expect_same(download(runtime, gathered(grid, spread)), on_rank_0);
  expect_same(download(runtime, to_device(runtime, to_host(runtime, spread))), a.part_on(grid));
}

TEST_F(BlockAlgebraOnRanks, BlocksThatSeveralRanksHaveAreAdded) {
  const BlockMatrix sum = distributed(grid, upload(runtime, a.compressed()));
  expect_same(download(runtime, scaled(runtime, 1.0 / grid.ranks(), sum)), a.part_on(grid));
}

TEST_F(BlockAlgebraOnRanks, ACallersDistributionIsKept) {
  const BlockMatrix usual = a.on(grid);
  a.distribution = random_distribution(random, grid, a);
  const BlockMatrix moved = distributed(grid, usual, a.distribution);
  expect_same(download(runtime, moved), a.part_on(grid));
  EXPECT_EQ(download(runtime, moved).distribution.process_columns, a.distribution.process_columns);

  Blocks flipped = a.stored_for(Op::transpose);
  flipped.distribution = a.distribution;
  expect_same(download(runtime, transposed(grid, moved)), flipped.part_on(grid));
  EXPECT_THAT(message_of<UsageError>([&] { add(runtime, 1, usual, 1, moved); }),
              HasSubstr("distributed()"));
  EXPECT_THAT(message_of<UsageError>([&] {
                distributed(grid, usual, {{0}, {}});
              }),
              HasSubstr("an entry for each"));
}

TEST_F(BlockAlgebraOnRanks, ATriangleStandsForTheWholeMatrix) {
  for (const Symmetry symmetry : {Symmetry::symmetric, Symmetry::antisymmetric}) {
    const BlockMatrix triangle = upper_triangle(runtime, a.on(grid), symmetry);
    expect_same(download(runtime, triangle), a.upper_triangle(symmetry).part_on(grid));
    const Blocks whole = a.upper_triangle(symmetry).with_both_triangles();
    expect_same(download(runtime, desymmetrized(grid, triangle)), whole.part_on(grid));
    EXPECT_NEAR(frobenius_norm(grid, triangle), std::sqrt(squares_of(whole.compressed().values)),
                1e-11);
    EXPECT_NEAR(infinity_norm(grid, triangle), infinity_norm(grid, whole.on(grid)), 1e-11);
    EXPECT_THAT(message_of<UsageError>([&] { add(runtime, 1, triangle, 1, a.on(grid)); }),
                HasSubstr("desymmetrized()"));
  }
  a.symmetry = Symmetry::symmetric;
  EXPECT_THAT(message_of<UsageError>([&] { upload(runtime, a.compressed()); }),
              HasSubstr("below the diagonal"));
}

TEST_F(BlockAlgebraOnRanks, RanksGetEvenSharesOfARepeatingMolecule) {
  std::vector<int> water;
  for (int molecule = 0; molecule < 120; ++molecule) water.insert(water.end(), {13, 5, 5});
  const Ownership own = own_blocks(grid, water, water);
  EXPECT_NEAR(std::inner_product(water.begin(), water.end(), own.columns.begin(), 0.0),
              120.0 * 23 / grid.q(), 13 * grid.p());
}

}  // namespace
}  // namespace runnel::test
