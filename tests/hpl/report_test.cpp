#include "runnel/hpl/benchmark/report.hpp"

#include <sstream>

#include "tests/programs.hpp"

namespace runnel::test {
namespace {

std::string report_of(const hpl::internal::Result& result) {
  hpl::internal::Input input;
  input.sizes = {92160};
  input.block_sizes = {1024};
  std::ostringstream text;
  hpl::internal::Report report(text, input);
  report.add(input.cases().front(), result);
  report.finish();
  return text.str();
}

TEST(HplReport, HasTheLinesThatParsersExpect) {
  const std::string text = report_of({Status::passed, 11.05, 47230, 0.0009377});
  EXPECT_THAT(
      text,
      HasSubstr(
          "T/V                N    NB     P     Q               Time                 Gflops\n"
          "--------------------------------------------------------------------------------\n"
          "WR11C2R4       92160  1024     1     1              11.05             4.7230e+04\n"
          "--------------------------------------------------------------------------------\n"
          "||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=        0.0009377 ...... PASSED\n"));
  EXPECT_THAT(text, HasSubstr("Finished      1 tests with the following results:\n"
                              "              1 tests completed and passed residual checks,\n"
                              "              0 tests completed and failed residual checks,\n"));
  for (const char* key : {"\nW", "WR", "_oo/", "PASSED", "T/V"})
    EXPECT_EQ(occurrences(text, key), 1) << key;
}

TEST(HplReport, GivesAFailedTestNoRate) {
  const std::string text = report_of({Status::failed, 11.05, 47230, 1e9});
  EXPECT_THAT(text, HasSubstr("0.0000e+00\n"));
  EXPECT_THAT(text, HasSubstr("...... FAILED\n"));
  EXPECT_THAT(text, HasSubstr("1 tests completed and failed"));
}

TEST(HplReport, EchoesTheVariant) {
  EXPECT_EQ(hpl::internal::variant_code({1, 1, {}, true, 0, 6, 0, 3, 1, 16}), "WC05L3C16");
}

}  // namespace
}  // namespace runnel::test
