#include "runnel/hpl/benchmark/input.hpp"

#include "tests/programs.hpp"

namespace runnel::test {
namespace {

using testing::ElementsAre;

std::string error_with(std::size_t line, const std::string& text) {
  return message_of<InputError>(
      [&] { hpl::internal::parse_input(with_line(example_input("HPL.dat"), line, text)); });
}

TEST(HplInput, IsReadByPositionWhateverTheLabels) {
  TextFile file = example_input("HPL.dat");
  file = with_line(file, 5, "2");
  file = with_line(file, 6, "\t100\t0  300 N, of which the last is not counted");
  file = with_line(file, 13, "-16#no check");
  file = with_line(file, 23, "6 BCAST");
  file.lines.emplace_back("##### a tail for another benchmark");
  const hpl::internal::Input input = hpl::internal::parse_input(file);
  EXPECT_THAT(input.sizes, ElementsAre(100, 0));
  EXPECT_THAT(input.block_sizes, ElementsAre(256, 200));
  EXPECT_THAT(input.broadcasts, ElementsAre(6));
  EXPECT_EQ(input.threshold, -16);
}

TEST(HplInput, GivesEveryCombinationWithNOutsideNb) {
  hpl::internal::Input input;
  input.sizes = {10, 20};
  input.block_sizes = {1, 2};
  input.depths = {0, 1, 2};
  const auto cases = input.cases();
  ASSERT_EQ(cases.size(), 12U);
  EXPECT_EQ(std::tuple(cases[4].n, cases[4].nb, cases[4].depth), std::tuple(10, 2, 1));
}

TEST(HplInput, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(error_with(6, "problemSize Ns"),
            "HPL.dat:6: expected a whole number for N, but found 'problemSize'");
  EXPECT_THAT(error_with(7, "3"), HasSubstr("HPL.dat:8: expected 3 values of NB"));
  EXPECT_THAT(error_with(8, "0 1"), HasSubstr("HPL.dat:8: NB must be from 1"));
  EXPECT_THAT(error_with(6, "20,000"), HasSubstr("found '20,000'"));
  EXPECT_THAT(error_with(15, "3"), HasSubstr("PFACT must be from 0 to 2"));
}

TEST(HplInput, ShortFilesAreRecognised) {
  for (const auto& [lines, cause] :
       {std::pair{14, "HPL-MxP"}, {27, "HPL-GPU"}, {20, "HPL.dat:21: the file ends"}}) {
    TextFile file = example_input("HPL.dat");
    file.lines.resize(lines);
    EXPECT_THAT(message_of<InputError>([&] { hpl::internal::parse_input(file); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace runnel::test
