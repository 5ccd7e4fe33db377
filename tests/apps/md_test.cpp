#include <cmath>

#include "tests/programs.hpp"

namespace runnel::test {
namespace {

/// Every thermo row's numbers, and each run's number of neighbour builds.
std::vector<double> numbers_in(const std::string& log) {
  std::vector<double> numbers;
  bool in_table = false;
  for (const std::string& line : TextFile::from_text("log", log).lines) {
    const auto words = split_words(line);
    if (words.empty()) continue;
    if (words[0] == "Step" || words[0] == "Loop") {
      in_table = words[0] == "Step";
    } else if (in_table) {
      for (const std::string& word : words) numbers.push_back(std::stod(word));
    } else if (line.rfind("Neighbor list builds", 0) == 0) {
      numbers.push_back(std::stod(words.back()));
    }
  }
  return numbers;
}

MATCHER(IsClose, "") {
  const auto [ours, theirs] = arg;
  return std::abs(ours - theirs) <= 1e-6 * std::abs(theirs);
}

class Md : public ProgramTest {
 protected:
  void expect_the_numbers_of_lammps(const std::string& script) {
    if (shell("command -v lmp").code != 0) GTEST_SKIP() << "LAMMPS (lmp) is not installed";
    // With its half lists, LAMMPS can miss pairs of a perfect lattice in so small a box.
    write("in", "newton off\n" + script);
    const Outcome theirs = shell("lmp -in in");
    ASSERT_EQ(theirs.code, 0) << theirs.out;
    const Outcome ours = runnel("md -in in");
    ASSERT_EQ(ours.code, 0) << ours.err;
    ASSERT_GT(numbers_in(theirs.out).size(), 12U);
    EXPECT_THAT(numbers_in(ours.out), testing::Pointwise(IsClose(), numbers_in(theirs.out)))
        << script;
  }
};

TEST_F(Md, PrintsTheNumbersOfTheLammpsBenchmarkUnderItsFlags) {
  write("in", example_input("melt.in"));
  const Outcome outcome =
      runnel("md -k on g 1 -sf kk -pk kokkos neigh full -v cells 20 -i in --json out.json");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(numbers_in(outcome.out),
              testing::ElementsAre(0, 1.44, -6.7733681, 0, -4.6134356, -5.0197073,  //
                                   100, 0.7574531, -5.7585055, 0, -4.6223613, 0.20726105, 5));
  EXPECT_THAT(outcome.out, testing::ContainsRegex(
                               "Loop time of [0-9.e-]+ on 1 procs for 100 steps with 32000 atoms"));
  EXPECT_EQ(read("log.lammps"), outcome.out);
  EXPECT_NEAR(json("out.json")[0].at("answer").at("total_energy").get<double>(), -4.6223613, 1e-7);
}

TEST_F(Md, EqualsLammpsOnEveryLattice) {
  for (const std::string lattice : {"sc 0.8", "bcc 0.9", "fcc 0.85", "hcp 0.9", "diamond 0.5"}) {
    expect_the_numbers_of_lammps("lattice " + lattice + R"(
region box block -2 3 0 4 1 4
create_box 1 box
create_atoms 1 box
mass 1 1.5
velocity all create 2 4242 loop geom dist gaussian
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify delay 4 every 2 check yes
fix 1 all nve
thermo 25
run 60)");
  }
}

TEST_F(Md, EqualsLammpsOnMixturesInEveryUnitStyle) {
  for (const std::string settings :
       {"units real\nvariable e equal 0.24\nvariable mix string arithmetic",
        "units metal\nvariable e equal 0.01\nvariable mix string sixthpower",
        "units metal\nvariable e equal 0.02\nvariable mix string geometric"}) {
    expect_the_numbers_of_lammps(settings + R"(
lattice fcc 5.3
region box block 0 5 0 5 0 6
create_box 2 box
region lower block INF INF INF INF 0 2.9
region upper block INF INF INF INF 15.5 INF units box
create_atoms 1 region lower
create_atoms 2 region upper
mass 1 40
mass 2 20
velocity all create 300 99 mom no
pair_style lj/cut 8
pair_coeff 1 1 $e 3.4
pair_coeff 2 2 $(v_e/2) 3.1 7
pair_modify mix ${mix} shift yes
neighbor 0.5 bin
neigh_modify delay 0
run 2
fix move all nve
thermo 30
run 70
reset_timestep 1000
run 45)");
  }
}

TEST_F(Md, AnExplosionGivesExitCode1AndNoRate) {
  write("in", with_line(example_input("melt.in"), 16, "timestep 0.5"));
  const Outcome outcome = runnel("md -in in --json out.json");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("at step [0-9]+, atom [0-9]+ is lost"));
  EXPECT_EQ(occurrences(outcome.out, "Performance"), 0);
  EXPECT_EQ(json("out.json")[0].at("status"), "failed");
}

TEST_F(Md, ABadLastLineIsRefusedBeforeTheFirstStep) {
  TextFile script = example_input("melt.in");
  script.lines.emplace_back("minimize 0 0 10 10");
  write("in", script);
  const Outcome outcome = runnel("md -in in");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("in:19: minimize"));
  EXPECT_EQ(outcome.out, "");
}

}  // namespace
}  // namespace runnel::test
