#include "runnel/md.hpp"
#include "tests/helpers.hpp"
#include "tests/md/potentials.hpp"

namespace runnel::test {
namespace {

using namespace md;
using namespace md::internal;
using testing::ElementsAre;

const TextFile two_ions = TextFile::from_text("data", R"(two ions
2 atoms
0 bonds
2 atom types
0 10 xlo xhi
0 10 ylo yhi
-5 5 zlo zhi  # a comment

Masses

1 23
2 35.5

Atoms # charge

9 2 -1 11 2 3
4 1 1 0.1 2 -3 0 -2 0

Velocities

4 1 0 0
9 0 0.5 0
)");

System read(const std::string& text) {
  System system;
  system.has_charges = true;
  read_data("data", text, system);
  return system;
}

TEST(DataFile, SortsAndWrapsItsAtomsAndIsWrittenBackExactly) {
  const System first = read(two_ions.text());
  for (const System& system : {first, read(data_file_text(first, Coefficients::none))}) {
    EXPECT_THAT(system.atoms.ids, ElementsAre(4, 9));
    EXPECT_THAT(system.atoms.positions, ElementsAre(Point{0.1, 2, -3}, Point{1, 2, 3}));
    EXPECT_THAT(system.atoms.crossings, ElementsAre(Crossings{0, -2, 0}, Crossings{1, 0, 0}));
    EXPECT_THAT(system.atoms.velocities, ElementsAre(Point{1, 0, 0}, Point{0, 0.5, 0}));
    EXPECT_THAT(system.atoms.charges, ElementsAre(1, -1));
    EXPECT_THAT(system.masses, ElementsAre(23, 35.5));
  }
}

TEST(DataFile, ErrorsNameTheLineAndTheCause) {
  const auto error = [](std::size_t line, const std::string& text) {
    return message_of<InputError>([&] { read(with_line(two_ions, line, text).text()); });
  };
  EXPECT_THAT(error(2, "3 atoms"), HasSubstr("data:19: the Atoms section has fewer lines"));
  EXPECT_THAT(error(2, "1 atoms"), HasSubstr("data:17: a section has more lines"));
  EXPECT_THAT(error(3, "1 bonds"), HasSubstr("data:3: '1 bonds' is not supported"));
  EXPECT_THAT(error(3, "0.5 0 0 xy xz yz"), HasSubstr("the box is orthogonal"));
  EXPECT_THAT(error(5, "3 3 xlo xhi"), HasSubstr("data:5: the box must have a positive"));
  EXPECT_THAT(error(14, "Atoms # full"), HasSubstr("data:14: the section is for the style full"));
  EXPECT_THAT(error(16, "4 2 -1 1 2 3"), HasSubstr("data:17: there is a second atom 4"));
  EXPECT_THAT(error(16, "9 3 -1 1 2 3"), HasSubstr("data:16: the type must be from 1 to 2"));
  EXPECT_THAT(error(16, "9 2 1 2 3"),
              HasSubstr("data:16: a line of Atoms has 6 or 9 values, not 5"));
  EXPECT_THAT(error(19, "Bonds"), HasSubstr("data:19: the section 'Bonds' is not supported"));
  EXPECT_THAT(error(21, "5 1 0 0"), HasSubstr("data:21: there is no atom 5"));
}

TEST(PotentialFile, ErrorsNameTheLineAndTheCause) {
  const TextFile alloy = TextFile::from_text("", setfl_text(false));
  const auto error = [](const TextFile& file, bool finnis_sinclair = false,
                        const char* units = "metal") {
    return message_of<InputError>(
        [&] { parse_setfl("p", file.text(), *Units::named(units), finnis_sinclair); });
  };
  EXPECT_THAT(error(with_line(alloy, 4, "2 Aa")), HasSubstr("p:4: expected the names of 2"));
  EXPECT_THAT(error(with_line(alloy, 5, "400 0.15 600 0 4.8")),
              HasSubstr("p:5: the distance step must be"));
  EXPECT_THAT(error(with_line(alloy, 9, "1 2 nan 4 5")),
              HasSubstr("p:9: expected a number for the embedding"));
  EXPECT_THAT(error(with_line(alloy, alloy.lines.size(), "")),
              HasSubstr("ends before the end of the pair energy"));
  EXPECT_EQ(error(TextFile::from_text("", alloy.text() + "0.0\n")), "(nothing was thrown)");
  EXPECT_THAT(error(alloy, false, "lj"), HasSubstr("p:1: the potential is in metal units"));
  EXPECT_THAT(error(alloy, true), HasSubstr("expected a number for the density"));
  EXPECT_THAT(error(TextFile::from_text("", setfl_text(true))), HasSubstr("for the atomic number"));
}

}  // namespace
}  // namespace runnel::test
