#include "backends/build_info.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

class Hpl : public ProgramTest {
 protected:
  TextFile input = with_line(example_input("HPL.dat"), 6, "500");
};

TEST_F(Hpl, RunsEveryCombinationAndRecordsIt) {
  write("HPL.dat", with_line(input, 4, "8"));
  const Outcome outcome = shell("xhpl --json out.json --one-lane --allow-arch-mismatch");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(occurrences(read("HPL.out"), "PASSED"), 2);
  const auto records = json("out.json");
  ASSERT_EQ(records.size(), 2U);
  const auto& record = records[1];
  EXPECT_EQ(record.at("schema"), 1);
  EXPECT_EQ(record.at("app"), "hpl");
  EXPECT_EQ(record.at("status"), "passed");
  EXPECT_EQ(record.at("device_share"), build::has_gpu ? 1 : 0);
  EXPECT_EQ(record.at("problem").at("nb"), 200);
  EXPECT_EQ(record.at("run").at("one_lane"), true);
  const double flops = 2.0 / 3 * 500 * 500 * 500 + 1.5 * 500 * 500;
  EXPECT_NEAR(record.at("rate").at("value").get<double>() * record.at("seconds").get<double>(),
              flops * 1e-9, 1e-9);
}

TEST_F(Hpl, AFailedCheckGivesExitCode1AndNoRate) {
  write("HPL.dat", with_line(input, 13, "1e-12"));
  const Outcome outcome = runnel("hpl --json out.json");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(occurrences(outcome.out, "FAILED"), 2);
  EXPECT_EQ(json("out.json")[0].at("status"), "failed");
  EXPECT_FALSE(json("out.json")[0].contains("rate"));
}

TEST_F(Hpl, ANegativeThresholdLeavesTheRecordUnchecked) {
  write("HPL.dat", with_line(input, 13, "-1"));
  EXPECT_EQ(runnel("hpl --json out.json").code, 0);
  EXPECT_EQ(json("out.json")[0].at("status"), "unchecked");
}

TEST_F(Hpl, ABadFileIsReportedOnceForAllRanks) {
  write("my.dat", with_line(input, 8, "NB"));
  const Outcome outcome = runnel("hpl my.dat", 3);
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(occurrences(outcome.err, "my.dat:8: "), 1) << outcome.err;
}

TEST_F(Hpl, TooLargeAnNSaysWhatWouldFitAndKeepsTheOldReport) {
  write("HPL.dat", with_line(input, 4, "8"));
  write("HPL.out", "yesterday's");
  const Outcome outcome = runnel("hpl --n 5000000");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("N = [0-9]+ would fit"));
  EXPECT_EQ(read("HPL.out"), "yesterday's");
}

}  // namespace
}  // namespace runnel::test
