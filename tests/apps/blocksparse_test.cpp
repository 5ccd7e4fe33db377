#include <random>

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

TEST_F(Blocksparse, EveryPathAndGridMatchesThem) {
  write("a.perf", example_input("mixed.perf"));
  for (const char* flags :
       {"--dense on", "--dense off --host-to-host", "--dense off --no-matrix-instructions"}) {
    EXPECT_EQ(runnel(std::string("blocksparse a.perf ") + flags).code, 0) << flags;
  }
  const Outcome outcome = runnel("blocksparse a.perf --dense off --json out.json", 3);
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(occurrences(outcome.out, "flops total"), 1);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("flops +13 x +[0-9]+ x +[0-9]+ .*size <= 128 B"));
  EXPECT_GT(json("out.json")[0].at("profile").at("messages"), 0);
}

TEST_F(Blocksparse, SymmetriesGiveTheChecksumsOfDbcsrsDriver) {
  for (const char* name : {"symmetric.perf", "antisymmetric.perf", "symmetric-operands.perf"}) {
    write(name, example_input(name));
    for (const int ranks : {1, 4}) {
      const Outcome outcome = runnel(std::string("blocksparse --dense off ") + name, ranks);
      EXPECT_THAT(outcome.out, HasSubstr("PASSED")) << name << outcome.err;
    }
  }
}

TEST_F(Blocksparse, BothHermitianLettersMeanSymmetricAsInTheDriver) {
  for (const char* letter : {"H", "K"}) {
    write("a.perf", with_line(example_input("symmetric.perf"), 15, letter));
    EXPECT_THAT(runnel("blocksparse a.perf").out, HasSubstr("PASSED")) << letter;
  }
}

TEST_F(Blocksparse, TheMemoryForASymmetricProductIncludesItsDiagonal) {
  // A has 5,000 rows and few blocks, so that most of them meet only their own copy.
  TextFile file = example_input("symmetric.perf");
  for (const auto& [line, text] : {std::pair(5, "38333"),
                                   {6, "38333"},
                                   {7, "100000"},
                                   {8, "0.9999"},
                                   {19, "0.0"},
                                   {10, "0.999999"},
                                   {45, "F"}}) {
    file = with_line(file, line, text);
  }
  write("a.perf", file);
  const std::string out = runnel("blocksparse a.perf --json out.json").out;
  const nlohmann::json answer = json("out.json")[0].at("answer");
  const double values = answer.at("occupancy").get<double>() * 38333 * 38333;
  const double mebibytes = (8 * values + 28 * answer.at("blocks").get<double>()) / (1 << 20);
  EXPECT_NEAR(std::stod(out.substr(out.find("before and ") + 11)), mebibytes, 0.15 * mebibytes)
      << out;
}

/// It has 4,000 rows of blocks of 8, with two blocks in a row on average, at random.
std::string scattered_matrix() {
  std::mt19937 random(17);
  std::string text = "%%MatrixMarket matrix coordinate pattern general\n32000 32000 8000\n";
  for (int entry = 0; entry < 8000; ++entry) {
    for (const char after : {' ', '\n'}) text += std::to_string(1 + random() % 32000) + after;
  }
  return text;
}

TEST_F(Blocksparse, TheInterconnectModelPredictsTheBytesThatARankReceives) {
  if (shell("command -v runnel-site").code != 0) GTEST_SKIP() << "runnel-site is not built";
  write("a.mtx", scattered_matrix());
  write("sizes", "8\n");
  // The filter leaves no product to compute, but the same blocks travel.
  const std::string preset = "--preset water23 --filter-eps 1e3 --molecules ";
  for (const auto& [ranks, input] : {std::pair<int, std::string>(2, preset + "1000"),
                                     {4, preset + "1000"},
                                     {4, preset + "125 --distribution cyclic"},
                                     {6, "--a a.mtx --block-sizes sizes"}}) {
    runnel("blocksparse --repetitions 1 --json run.json " + input, ranks);
    // A GPU's kernels hide next to nothing of a link of 1,000 bytes a second.
    shell("runnel-site project run.json --latency 1 --bandwidth 1e-6 --json model.json --gpus " +
          std::to_string(ranks));
    const double received = json("run.json")[0].at("profile").at("per_step").at("bytes_received");
    const double seconds = json("model.json")[0].at("projections")[0].at("bandwidth_seconds");
    EXPECT_NEAR(1e3 * seconds / received, 1, 0.1) << input << " on " << ranks;
  }
}

TEST_F(Blocksparse, MultipliesMatrixMarketFiles) {
  write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 3 1\n2 2 3\n");
  write("sizes", "1\n");
  const std::string command = "blocksparse --a a.mtx --block-sizes sizes --output c.mtx";
  const Outcome outcome = runnel(command + " --transpose-b --alpha 2", 2);
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  const std::string product =
      "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 10\n2 2 18\n";
  EXPECT_EQ(read("c.mtx"), product);

  const Outcome mismatch = runnel(command, 2);
  EXPECT_EQ(mismatch.code, 2);
  EXPECT_EQ(occurrences(mismatch.err, "a.mtx:2: the 2 rows of a.mtx do not match the 3 columns"),
            1);
  EXPECT_EQ(read("c.mtx"), product);
}

TEST_F(Blocksparse, PurifiesAndChecksTheTrace) {
  const Outcome outcome =
      runnel("blocksparse --preset water13 --molecules 20 --purify --json out.json");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_NEAR(json("out.json")[0].at("answer").at("trace"), 80, 1e-4);

  write("h.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1\n");
  write("sizes", "1\n");
  const std::string command = "blocksparse --a h.mtx --block-sizes sizes --purify";
  EXPECT_EQ(runnel(command + " --occupied 1").code, 0);
  EXPECT_EQ(runnel(command + " --occupied 2 --output p.mtx").code, 1);
  EXPECT_NE(shell("test -e p.mtx").code, 0);
  write("h.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 1\n");
  EXPECT_THAT(runnel(command).err, HasSubstr("h.mtx is not symmetric"));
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

TEST_F(Blocksparse, AFileForSeveralRanksIsCheckedOnOne) {
  write("a.perf", with_line(example_input("mixed.perf"), 2, "2"));
  EXPECT_EQ(runnel("blocksparse a.perf --check-input").code, 0);
  const Outcome outcome = runnel("blocksparse a.perf");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("a grid of 2 columns"));
}

TEST_F(Blocksparse, AProductFarLargerThanItsFilesIsRefusedBeforeItIsMade) {
  constexpr int rows = 1 << 19;
  std::string column = "%%MatrixMarket matrix coordinate real general\n524288 1 512\n";
  for (int row = 1; row <= rows; row += 1024) column += std::to_string(row) + " 1 1\n";
  write("a.mtx", column);
  write("sizes", "m 1024\nn 1024\nk 1\n");
  const Outcome outcome = runnel("blocksparse --a a.mtx --transpose-b --block-sizes sizes");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("2.0 TiB after"));  // 2^38 values.
}

TEST_F(Blocksparse, OneFullRowDoesNotMakeTheWholeProductLookFull) {
  constexpr int order = 1024;  // Of any four rows, one is in the sample.
  write("sizes", "1\n");
  for (int full = 1; full <= 4; ++full) {
    std::string entries = "%%MatrixMarket matrix coordinate real general\n1024 1024 2047\n";
    for (int i = 1; i <= order; ++i) {
      entries += std::to_string(i) + " " + std::to_string(i) + " 1\n";
      if (i != full) entries += std::to_string(full) + " " + std::to_string(i) + " 1\n";
    }
    write("a.mtx", entries);
    const std::string out = runnel("blocksparse --a a.mtx --block-sizes sizes --check-input").out;
    const double kib = std::stod(out.substr(out.find("before and ") + 11));
    EXPECT_NEAR(kib, 2047 * 36 / 1024.0, 40) << out;
  }
}

}  // namespace
}  // namespace runnel::test
