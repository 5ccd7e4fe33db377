#include "runnel/blocksparse/io/block_sizes.hpp"
#include "tests/blocksparse/oracle.hpp"

namespace runnel::test {
namespace {

using testing::ElementsAre;

const std::string general = "%%MatrixMarket matrix coordinate real general\n";
const std::string symmetric = "%%MatrixMarket matrix coordinate real symmetric\n";

Values two_by_two(const std::string& text) {
  return dense_copy(cut_into_blocks(parse_matrix_market("a.mtx", text), {1, 1}, {2}, 1e9));
}

std::string error_in(const std::string& text) {
  return message_of<InputError>([&] { parse_matrix_market("a.mtx", text); });
}

TEST(MatrixMarket, ReadsEachForm) {
  EXPECT_THAT(two_by_two(general + "% note\n\n2 2 3\n1 2 1.5\n2 1 -2d0\n1 2 1\n"),
              ElementsAre(0, -2, 2.5, 0));
  EXPECT_THAT(two_by_two(symmetric + "2 2 2\n2 1 3\n2 2 4"), ElementsAre(0, 3, 3, 4));
  EXPECT_THAT(two_by_two("\xEF\xBB\xBF%%MatrixMarket MATRIX Coordinate pattern "
                         "skew-symmetric\r\n2\t2 1\r\n2 1\r\n"),
              ElementsAre(0, 1, -1, 0));
  EXPECT_THAT(two_by_two("%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4\n"),
              ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(two_by_two("%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n"),
              ElementsAre(1, 2, 2, 3));
}

TEST(MatrixMarket, WhatIsWrittenReadsBackExactly) {
  Random random(1);
  const std::vector<int> sizes{3, 1, 4, 2};
  Blocks matrix = random_blocks(random, sizes, sizes, 0.6, 30);
  const auto round_trip = [&](const std::string& header) {
    const std::string text = to_matrix_market(matrix.compressed());
    EXPECT_THAT(text, testing::StartsWith(header));
    const HostBlockMatrix read = cut_into_blocks(parse_matrix_market("", text), sizes, sizes, 1e9);
    EXPECT_EQ(read.columns, matrix.compressed().columns);
    EXPECT_EQ(read.values, matrix.compressed().values);
  };
  round_trip(general);
  matrix.blocks = {{{0, 2}, random.reals(12)}, {{1, 1}, {0.1}}};
  matrix.blocks.merge(matrix.stored_for(Op::transpose).blocks);
  round_trip(symmetric);
}

TEST(MatrixMarket, ErrorsNameTheLineAndTheCause) {
  EXPECT_THAT(error_in(""), HasSubstr("a.mtx:1: expected a header"));
  EXPECT_THAT(error_in("%%MatrixMarket matrix coordinate complex general\n"),
              HasSubstr("'complex' is not supported"));
  EXPECT_EQ(error_in(general + "2 2 1\n3 1 1\n"), "a.mtx:3: the row must be from 1 to 2, not 3");
  EXPECT_THAT(error_in(general + "2 2 1\n1 1 1,5\n"), HasSubstr("a.mtx:3: expected a number"));
  EXPECT_THAT(error_in(general + "2 2 1\n1 1 nan\n"), HasSubstr("a.mtx:3: expected a number"));
  EXPECT_THAT(error_in(general + "2 2 1\n1 1\n"), HasSubstr("a.mtx:3: expected 3 number(s)"));
  EXPECT_THAT(error_in(general + "2 2 999999999999\n1 1 1\n"), HasSubstr("a.mtx:3: the file ends"));
  EXPECT_THAT(error_in(general + "2 2 0\n1 1 1\n"), HasSubstr("a.mtx:3: there are more entries"));
  EXPECT_THAT(error_in(symmetric + "2 3 0\n"),
              HasSubstr("a.mtx:2: a symmetric matrix must be square"));
  EXPECT_THAT(error_in(symmetric + "2 2 2\n1 2 1\n2 1 1\n"),
              HasSubstr("a.mtx:4: a symmetric file lists one"));
}

TEST(MatrixMarket, BlocksThatCannotFitAreRefused) {
  const MarketMatrix one_entry = parse_matrix_market("a.mtx", general + "32768 32768 1\n1 1 1\n");
  EXPECT_THAT(
      message_of<EnvironmentError>([&] { cut_into_blocks(one_entry, {32768}, {32768}, 1e9); }),
      HasSubstr("need 8.0 GiB"));
}

TEST(BlockSizes, RepeatToFillADimensionAndCanDifferBetweenThem) {
  const auto cut = [](const char* text, char dimension, Index extent) {
    return BlockSizesFile(TextFile::from_text("sizes", text)).cut(dimension, extent, "rows");
  };
  EXPECT_THAT(cut("13 5 # O, H\n5", 'm', 46), ElementsAre(13, 5, 5, 13, 5, 5));
  EXPECT_THAT(cut("2\nk 1 3\n", 'k', 4), ElementsAre(1, 3));
  EXPECT_THAT(cut("2\nk 1 3\n", 'n', 4), ElementsAre(2, 2));
  const auto error = [&](const char* text, Index extent) {
    return message_of<InputError>([&] { cut(text, 'm', extent); });
  };
  EXPECT_EQ(error("\n2 3", 7),
            "sizes:2: the block sizes add up to 5, which does not divide the 7 rows");
  EXPECT_THAT(error("2 0", 2), HasSubstr("sizes:1: a block size must be from 1"));
  EXPECT_THAT(error("k 2", 2), HasSubstr("no block sizes along m"));
  EXPECT_THAT(error("1", Index{1} << 40), HasSubstr("more than 67108864 blocks"));
}

}  // namespace
}  // namespace runnel::test
