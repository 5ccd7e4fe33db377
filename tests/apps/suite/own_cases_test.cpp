#include <fmt/core.h>

#include <map>

#include "tests/programs.hpp"

namespace runnel::test {
namespace {

class OwnCases : public ProgramTest {
 protected:
  OwnCases() {
    shell(fmt::format("cp -R '{}' 'our site'", (source_dir() / "examples/inputs").string()));
  }

  /// Lists one case, named `ours`, and runs it alone.
  Outcome run_case(const std::string& keys, int ranks = 1) const {
    write("our site/one.toml", "schema = 1\n[[case]]\nname = 'ours'\n" + keys);
    return runnel("suite --cases-file 'our site/one.toml' --cases ours --repeats 2 --out out",
                  ranks);
  }

  std::map<std::string, nlohmann::json> stored() const {
    std::map<std::string, nlohmann::json> records;
    for (const std::string& file : TextFile::from_text("", shell("ls out").out).lines) {
      const auto record = json("out/" + file).at(0);
      records[record.at("case")] = record;
    }
    return records;
  }
};

TEST_F(OwnCases, EachKindOfInputGivesTheAnswerOfItsOwnCommand) {
  const Outcome outcome = runnel(
      "suite --cases-file 'our site/cases.toml' --cases our-blocks,our-melt,our-solutes --repeats "
      "1 "
      "--out out");
  if (outcome.err.find("has no Tcl") != std::string::npos) GTEST_SKIP() << "this build has no Tcl";
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("direct sums")));
  const auto records = stored();
  for (const auto& [name, command] :
       {std::pair{"our-blocks", "blocksparse 'our site/mixed.perf'"},
        {"our-melt", "md -in 'our site/melt.in' -var cells 8"},
        {"our-solutes", "namd 'our site/namd/solutes.namd' --steps 20"}}) {
    ASSERT_EQ(runnel(fmt::format("{} --json alone.json", command)).code, 0);
    const auto fingerprint = json("alone.json").at(0).at("fingerprint");
    for (const auto& [key, expected] : fingerprint.items()) {
      EXPECT_NEAR(records.at(name).at("fingerprint").at(key).at("value"), expected.at("value"),
                  expected.at("tolerance"));
    }
    EXPECT_EQ(records.at(name).at("suite"), "nightly");
  }
}

TEST_F(OwnCases, EachTestOfAnInputIsACaseWithTheFilesRepeats) {
  // The grid leaves the second rank idle.
  const Outcome outcome =
      run_case("app = 'hpl'\ninput = 'HPL.dat'\nrepeats = 3\noptions = ['--n', '90']", 2);
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto records = stored();
  ASSERT_EQ(records.size(), 2U);
  EXPECT_NE(records.at("ours").at("problem"), records.at("ours.2").at("problem"));
  for (const auto& [name, record] : records) EXPECT_EQ(record.at("rate").at("samples").size(), 3U);
}

TEST_F(OwnCases, AScriptReadsFilesBesideItAndItsUntimedRunsAreLeftOut) {
  write("our site/two.in",
        "units real\natom_style charge\npair_style lj/cut/coul/dsf 0.2 4\nread_data ions\n"
        "run 0\nfix 1 all nve\nrun 2\n");
  write("our site/ions", read_file(source_dir() / "tests/fuzz/samples/data/data"));
  const Outcome outcome = run_case("app = 'md'\ninput = 'two.in'");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(stored().size(), 1U);
  EXPECT_EQ(stored().at("ours").at("problem").at("steps"), 2);
}

TEST_F(OwnCases, TheSuiteGoesOnAfterOneThatFailsOrCannotRunOrIsUnchecked) {
  write("hot.in", with_line(example_input("melt.in"), 18, "timestep 1e9\nrun 20"));
  write("idle.in", with_line(example_input("melt.in"), 18, "run 0"));
  write("HPL.dat", with_line(example_input("HPL.dat"), 13, "-1"));
  write("cases.toml", R"(schema = 1
      case = [{name = "hot", app = "md", input = "hot.in", options = ["-var", "cells", "5"]},
              {name = "idle", app = "md", input = "idle.in", options = ["-var", "cells", "5"]},
              {name = "wide", app = "hpl", input = "HPL.dat", options = ["--p", "7"]},
              {name = "lax", app = "hpl", input = "HPL.dat", options = ["--n", "50", "--nb", "8"]}])");
  const Outcome outcome =
      runnel("suite --cases-file cases.toml --cases hot,idle,wide,lax --repeats 1 --out out", 2);
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("0 passed, 1 failed, 2 not run, 1 unchecked"));
  EXPECT_THAT(outcome.out, HasSubstr("not run: its input has nothing to time"));
  EXPECT_THAT(outcome.out, HasSubstr("not run: the grid 7 x 1 needs 7 ranks"));
  EXPECT_FALSE(stored().at("hot").contains("rate"));
}

TEST_F(OwnCases, ABadCaseIsRefusedWithItsLineBeforeAnythingRuns) {
  write("our site/bad.dat", with_line(example_input("HPL.dat"), 6, "many"));
  const std::string hpl = "app = 'hpl'\ninput = 'HPL.dat'\n";
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"app = 'hpl'", "2: the case has no 'input'"},
      {"app = 'lammps'\ninput = 'x'",
       "4: 'app' must be one of hpl, hpl-mxp, blocksparse, md, namd"},
      {"app = 'hpl'\ninput = 7", "5: 'input' needs text in quotes"},
      {hpl + "repeat = 3", "6: unknown key 'repeat'"},
      {hpl + "repeats = 0", "6: 'repeats' must be a whole number"},
      {hpl + "repeats = ", "6: Error while parsing"},
      {hpl + "options = '--nb 8'", "6: 'options' must be a list"},
      {hpl + "options = ['--json', 'x']",
       "2: case ours: The following arguments were not expected"},
      {hpl + "[[case]]\nname = 'hpl-1024'\n" + hpl, "6: there is already a case 'hpl-1024'"},
      {hpl + "[[case]]\nname = '../up'\n" + hpl, "7: 'name' may have"},
      {"app = 'hpl'\ninput = 'bad.dat'", "2: case ours: bad.dat:6: expected a whole number"},
      {"app = 'md'\ninput = 'no/such.in'", "2: case ours: cannot enter our site/no"}};
  for (const auto& [keys, message] : refusals) {
    const Outcome outcome = run_case(keys);
    EXPECT_EQ(outcome.code, 2) << keys;
    EXPECT_THAT(outcome.err, HasSubstr("our site/one.toml:" + message));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(OwnCases, TheFileMustGiveAKnownVersionAndACase) {
  for (const auto& [text, message] : {std::pair{"[[case]]", "1: the file must begin with"},
                                      {"\nschema = 2\nnew = 1", "2: 'schema' must be 1"},
                                      {"schema = 1\n[case]", "2: expected one or more cases"}}) {
    write("cases.toml", text);
    const Outcome outcome = runnel("suite --cases-file cases.toml --list");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("cases.toml:{}", message)));
  }
}

}  // namespace
}  // namespace runnel::test
