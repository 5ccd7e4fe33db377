#include "tests/programs.hpp"

namespace runnel::test {
namespace {

using Blocksparse = ProgramTest;

TEST_F(Blocksparse, MatchesTheChecksumsOfADenseProduct) {
  write("a.perf", example_input("mixed.perf"));
  const Outcome outcome = runnel("blocksparse a.perf --json out.json");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(json("out.json")[0].at("status"), "passed");
  EXPECT_EQ(json("out.json")[0].at("rate").at("unit"), "GFLOP/s");
}

TEST_F(Blocksparse, EitherWrongChecksumGivesExitCode1AndNoRate) {
  for (const std::size_t line : {47, 48}) {
    write("a.perf", with_line(example_input("mixed.perf"), line, "1.5"));
    const Outcome outcome = runnel("blocksparse a.perf --json out.json");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("FAILED"), testing::Not(HasSubstr("GFLOP"))));
    EXPECT_FALSE(json("out.json")[0].contains("rate"));
  }
}

TEST_F(Blocksparse, OperandsThatCannotFitAreRefusedWithTheirSizes) {
  write("a.perf", with_line(with_line(example_input("mixed.perf"), 5, "9000000"), 6, "9000000"));
  const Outcome outcome = runnel("blocksparse a.perf");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("TiB"));
}

}  // namespace
}  // namespace runnel::test
