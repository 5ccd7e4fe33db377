#include "runnel/blocksparse/io/perf_file.hpp"

#include "tests/programs.hpp"

namespace runnel::test {
namespace {

using blocksparse::internal::parse_perf;

std::string perf_error_with(std::size_t line, const std::string& text,
                            const std::string& name = "mixed.perf") {
  return message_of<InputError>([&] { parse_perf(with_line(example_input(name), line, text)); });
}

TEST(PerfFile, CyclesThroughThePairsAndCutsTheLastBlock) {
  const auto perf =
      parse_perf(with_line(with_line(example_input("mixed.perf"), 5, "39"), 8, "75.0"));
  EXPECT_THAT(perf.m_sizes, testing::ElementsAre(13, 5, 5, 13, 3));
  EXPECT_EQ(perf.sparsity_a, 0.75);
  EXPECT_EQ(perf.options.op_a, Op::transpose);
  EXPECT_EQ(perf.options.beta, 0.5);
}

TEST(PerfFile, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(perf_error_with(5, "many"),
            "mixed.perf:5: expected a whole number for M, but found 'many'");
  EXPECT_THAT(perf_error_with(8, "1.0"),
              HasSubstr("mixed.perf:8: the sparsity of A must be below 1"));
  EXPECT_THAT(perf_error_with(17, "2"), HasSubstr("mixed.perf:17: alpha needs a decimal point"));
  EXPECT_THAT(perf_error_with(34, "0"), HasSubstr("a block size must be from 1"));
  EXPECT_THAT(perf_error_with(48, ""), HasSubstr("ends before the position checksum"));
}

TEST(PerfFile, RefusesTheSymmetriesThatTheDriverRefusesOrMisreads) {
  const auto error_with = [](std::size_t line, const char* text) {
    return perf_error_with(line, text, "symmetric.perf");
  };
  EXPECT_EQ(error_with(13, "S"),
            "symmetric.perf:13: symmetry S needs a square A, but it is 300 x 200");
  EXPECT_THAT(error_with(14, "A"), HasSubstr(":14: symmetry A needs a square B"));
  EXPECT_THAT(error_with(6, "280"), HasSubstr(":15: symmetry S needs a square C"));
  EXPECT_THAT(error_with(11, "N"), HasSubstr(":15: symmetry S of C needs exactly one of A and B"));
  EXPECT_THAT(error_with(12, "C"), HasSubstr(":15: symmetry S of C needs exactly one of A and B"));
  EXPECT_THAT(error_with(40, "6"),
              HasSubstr(":40: a C with a symmetry needs the same block sizes"));
  EXPECT_THAT(error_with(15, "a"), HasSubstr(":15: the symmetry of C needs a capital A"));
}

TEST(PerfFile, WhatIsNotSupportedIsRefusedByName) {
  EXPECT_THAT(perf_error_with(16, "7"), HasSubstr("complex double"));
  EXPECT_THAT(perf_error_with(23, "100"), HasSubstr("limits are not supported"));
}

}  // namespace
}  // namespace runnel::test
