// A fixture that runs a script through Runnel and through LAMMPS.
#pragma once

#include <cmath>
#include <map>

#include "tests/apps/thermo_numbers.hpp"

namespace runnel::test {

MATCHER(IsClose, "") {
  const auto [ours, theirs] = arg;
  return std::abs(ours - theirs) <= 1e-6 * std::abs(theirs) + 1e-9;
}

class MdOracle : public ProgramTest {
 protected:
  void SetUp() override {
    if (shell("command -v lmp").code != 0) GTEST_SKIP() << "LAMMPS (lmp) is not installed";
    static std::map<const testing::TestInfo*, int> repeats;
    turn_ = repeats[testing::UnitTest::GetInstance()->current_test_info()]++;
  }

  /// Each call uses the next number of ranks from 1 to 4, and each repeat of a test starts one
  /// further on: --gtest_repeat=4 runs every script on all. In the script, `${by}` names the
  /// program.
  void expect_the_numbers_of_lammps(const std::string& script) {
    // With its half lists, LAMMPS can miss pairs of a perfect lattice in so small a box.
    write("in", "newton off\nneigh_modify delay 0\n" + script);
    const Outcome theirs = shell("lmp -in in -var by lammps");
    ASSERT_EQ(theirs.code, 0) << theirs.out << theirs.err << script;
    const int ranks = 1 + turn_++ % 4;
    SCOPED_TRACE(std::to_string(ranks) + " rank(s)");
    const Outcome ours = runnel("md -in in -var by runnel", ranks);
    ASSERT_EQ(ours.code, 0) << ours.err << script;
    ASSERT_GT(numbers_in(theirs.out).size(), 12U);
    EXPECT_THAT(numbers_in(ours.out), testing::Pointwise(IsClose(), numbers_in(theirs.out)))
        << script;
  }

  /// The same words, and the same numbers to rounding.
  void expect_same_files(const std::string& suffix) {
    const auto ours = split_words(read("runnel" + suffix));
    const auto theirs = split_words(read("lammps" + suffix));
    ASSERT_EQ(ours.size(), theirs.size()) << suffix;
    ASSERT_GT(ours.size(), 100U);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i] == theirs[i]) continue;
      ASSERT_NEAR(parse_real(ours[i]).value_or(NAN), parse_real(theirs[i]).value_or(NAN), 2e-4)
          << suffix << ours[i];
    }
  }

 private:
  int turn_ = 0;
};

}  // namespace runnel::test
