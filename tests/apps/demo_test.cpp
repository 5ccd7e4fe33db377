// tests/packaging/check-readme.py checks a demo that passes.
#include "runnel/backends/build_info.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

using Demo = ProgramTest;

TEST_F(Demo, AWrongAnswerHasNoRateAndGivesExitCode1) {
  if (build::has_gpu) GTEST_SKIP() << "only the host's GEMM can be spoilt";
  const Outcome outcome = shell(
      "LD_PRELOAD=$(dirname $(command -v runnel))/libdrifting_gemm.so runnel demo --json out.json");
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\nhpl +LU of order 1024 +FAILED +no rate\n"));
  const auto records = json("out.json");
  ASSERT_EQ(records.size(), 3);
  EXPECT_FALSE(records[0].contains("rate"));
  EXPECT_EQ(records[2].at("status"), "passed");
}

}  // namespace
}  // namespace runnel::test
