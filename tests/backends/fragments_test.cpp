#include "runnel/backends/fragments.hpp"

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

struct Register {
  int member;
  int result;
};

// The vendors define their instructions the other way round: from an element to its member.

struct NvidiaInstruction {
  using Fragments = backend::NvidiaFragments;
  static int member_of_a(int i, int k) { return 4 * i + k; }
  static int member_of_b(int k, int j) { return 4 * j + k; }
  static Register place_of_c(int i, int j) { return {4 * i + j / 2, j % 2}; }
};

struct AmdInstruction {
  using Fragments = backend::AmdFragments;
  static int member_of_a(int i, int k) { return 16 * k + i; }
  static int member_of_b(int k, int j) { return 16 * k + j; }
  static Register place_of_c(int i, int j) { return {16 * (i % 4) + j, i / 4}; }
};

template <class Instruction>
void expect_the_product() {
  using Unit = typename Instruction::Fragments;
  Random random(1);
  const auto a = random.reals(Unit::tile * Unit::depth);
  const auto b = random.reals(Unit::depth * Unit::tile);
  std::vector<double> a_of_member;
  std::vector<double> b_of_member;
  for (int member = 0; member < Unit::group_size; ++member) {
    a_of_member.push_back(
        a.at(Unit::operand_index(member) + Unit::tile * Unit::operand_depth(member)));
    b_of_member.push_back(
        b.at(Unit::operand_depth(member) + Unit::depth * Unit::operand_index(member)));
  }
  for (int i = 0; i < Unit::tile; ++i) {
    for (int j = 0; j < Unit::tile; ++j) {
      double computed = 0;
      double expected = 0;
      for (int k = 0; k < Unit::depth; ++k) {
        computed += a_of_member[Instruction::member_of_a(i, k)] *
                    b_of_member[Instruction::member_of_b(k, j)];
        expected += a[i + Unit::tile * k] * b[k + Unit::depth * j];
      }
      EXPECT_NEAR(computed, expected, 1e-14);
      const auto [member, result] = Instruction::place_of_c(i, j);
      EXPECT_EQ(Unit::result_row(member, result), i);
      EXPECT_EQ(Unit::result_column(member, result), j);
    }
  }
  EXPECT_EQ(Unit::group_size * Unit::results, Unit::tile * Unit::tile);
}

TEST(Fragments, GiveTheProductOnNvidiasInstruction) { expect_the_product<NvidiaInstruction>(); }
TEST(Fragments, GiveTheProductOnAmdsInstruction) { expect_the_product<AmdInstruction>(); }

}  // namespace
}  // namespace runnel::test
