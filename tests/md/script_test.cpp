#include "runnel/md/input/lammps/interpreter.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

std::string printed_by(const std::string& text) {
  const md::Script script{TextFile::from_text("in", text), {{"given", "7"}}};
  md::check_script(script);
  std::string printed;
  md::run_script(script,
                 {[&](const std::string& line) { printed += line + ";"; }, nullptr, nullptr});
  return printed;
}

std::string error_of(const TextFile& file) {
  return message_of<InputError>([&] { md::check_script({file, {}}); });
}

std::string error_of(const std::string& text) { return error_of(TextFile::from_text("in", text)); }

TEST(Script, SubstitutesVariablesAsLammpsDoes) {
  EXPECT_EQ(
      printed_by("variable given index 1\nvariable x string 'a b'\nvariable y equal v_given/3\n"
                 "print \"${given} $x $y # $(2*(v_given+1))\" # a comment"),
      "7 a b 2.33333333333333 # 16;");
  EXPECT_EQ(printed_by("print &  \n  $(-2^2+2^3^2-7%4+sqrt(16))"), "69;");
  EXPECT_EQ(printed_by("print $(PI:%.2f)"), "3.14;");
}

TEST(Script, BadFormulasAreErrors) {
  EXPECT_THAT(error_of("print $(1/0)"), HasSubstr("division by zero"));
  EXPECT_THAT(error_of("print $(2*heat)"), HasSubstr("'heat' is not supported"));
  EXPECT_THAT(error_of("print $(2*temp)"), HasSubstr("'temp' has no value before a run"));
  EXPECT_THAT(error_of("print $(1:%s)"), HasSubstr("not a format for one real number"));
  EXPECT_THAT(error_of("print ${nobody}"), HasSubstr("nobody is not defined"));
  EXPECT_THAT(error_of("variable a equal v_a\nprint $a"),
              HasSubstr("in:2: print: variable a depends on itself"));
  EXPECT_THAT(error_of("print $(" + std::string(5000, '-') + "1)"), HasSubstr("nested too deeply"));
}

TEST(Script, EveryUnsupportedLineIsListedAndItsConsequencesAreNot) {
  TextFile file = example_input("melt.in");
  file = with_line(file, 4, "kim init model lj");
  file = with_line(file, 13, "pair_style tersoff");
  file = with_line(file, 18, "run 100 every 5");
  EXPECT_EQ(
      error_of(file),
      "melt.in:4: kim: this command is not supported\n"
      "melt.in:13: pair_style: the style 'tersoff' is not supported (only: lj/cut, "
      "lj/cut/coul/cut, lj/cut/coul/dsf, eam, eam/alloy, eam/fs, lj/cut/coul/long, "
      "lj/charmm/coul/long, lj/charmm/coul/charmm, lj/charmm/fswitch/coul/long)\n"
      "melt.in:18: run: the keyword 'every' is not supported (only: upto, start, stop, pre, post)");
}

TEST(Script, WhatARefusedLineWouldHaveDefinedIsNotMissed) {
  const std::string box = "atom_style bond\nbond_style harmonic\nregion r block 0 9 0 9 0 9\n";
  EXPECT_EQ(error_of(box + "create_box 1 r bond/types 1\nbond_coeff 1 50 1"),
            "in:4: create_box: the argument 'bond/types' is not supported");
  EXPECT_EQ(error_of(box + "create_box 1 r\nbond_coeff 1 50 1"),
            "in:5: bond_coeff: a box with bond types must come first");
  EXPECT_THAT(error_of("variable low equal bound(all,xmin)\nvariable cut equal ${low}+1"),
              testing::Not(HasSubstr("not defined")));
  EXPECT_THAT(error_of(box + "create_box 1 r\ncreate_atoms 0 single 1 1 1 mol water 5"),
              HasSubstr("the keyword 'mol' is not supported"));
}

TEST(Script, WhatARunLacksIsNamed) {
  const TextFile melt = example_input("melt.in");
  EXPECT_THAT(error_of(with_line(melt, 10, "")), HasSubstr("the mass of type 1 must come first"));
  EXPECT_THAT(error_of(with_line(melt, 14, "")), HasSubstr("pair_coeff 1 1 must come first"));
  EXPECT_THAT(error_of(with_line(melt, 13, "pair_style lj/cut/coul/dsf 0.8 2.5")),
              HasSubstr("atom_style charge must come first"));
  EXPECT_THAT(error_of(with_line(melt, 10, "mass 2 1")),
              HasSubstr("'2' is not among the box's atom types"));
  EXPECT_THAT(error_of(with_line(melt, 3, "variable cells index 1e5")),
              HasSubstr("more than the limit"));
}

TEST(Script, CheckingCountsAtomsWithoutMakingThem) {
  EXPECT_EQ(md::check_script({example_input("melt.in"), {{"cells", "400"}}}).atoms, 256'000'000);
}

TEST(Script, AStringVariableIsSubstitutedWhenItIsDefined) {
  EXPECT_EQ(printed_by("variable t equal 300\nvariable file string \"out_$t.data\"\n"
                       "variable t equal 400\nprint ${file}"),
            "out_300.data;");
}

TEST(Script, FormulasOnResultsAreNotJudgedBeforeTheRun) {
  const std::string melt = example_input("melt.in").text() + "\n";
  const auto check = [&](const std::string& more) {
    return md::check_script({TextFile::from_text("in", melt + more), {}});
  };
  EXPECT_EQ(check("variable p equal $(press)\nrun 5\nprint $(1/(press-v_p))").runs, 2);
  EXPECT_EQ(check("print \"$(sqrt(-pe)) $(ln(-press))\"").runs, 1);
  EXPECT_EQ(check("mass 1 40\nthermo 1\ndump d all atom $(floor(density)) frames").runs, 1);
  EXPECT_THAT(error_of(melt + "timestep $(1-temp)"), HasSubstr("with stand-ins"));
  EXPECT_THAT(error_of(melt + "print $(1/0)"), HasSubstr("division by zero"));
  EXPECT_THAT(error_of(melt + "print $(temp/0+heat)"), HasSubstr("'heat' is not supported"));
}

TEST(Script, ItsDigestFollowsThePhysicsAlone) {
  const TextFile melt = example_input("melt.in");
  const auto digest_with = [&](std::size_t line, const char* text) {
    return md::check_script({with_line(melt, line, text), {}}).digests.at(0);
  };
  const auto plain = digest_with(16, "");
  EXPECT_EQ(digest_with(16, "dump d all atom 5 frames"), plain);
  EXPECT_EQ(digest_with(13, "pair_style   lj/cut/kk 2.50 # the same"), plain);
  EXPECT_EQ(digest_with(17, "fix 1 all nve"), plain);
  EXPECT_NE(digest_with(14, "pair_coeff * * 1 1.01"), plain);
  EXPECT_NE(digest_with(3, "variable cells index 9"), plain);
}

TEST(Script, ItsDigestIsTheOneThatStoredBaselinesHave) {
  const auto digest_after = [](const std::string& more) {
    const std::string first_run =
        "lattice sc 1\nregion r block 0 3 0 3 0 3\ncreate_box 1 r\ncreate_atoms 1 box\nmass 1 1\n"
        "pair_style lj/cut 1\npair_coeff 1 1 1 1\nthermo_modify norm no\nrun 0\n";
    return md::check_script({TextFile::from_text("in", first_run + more), {}}).digests.back();
  };
  EXPECT_EQ(digest_after(""), 0xff721bcc31aa1913U);
  for (const auto& [result, stand_in] : {std::pair{"temp", "1.1"},
                                         {"-evdwl", "13/1.1"},
                                         {"-ecoul", "1.7"},
                                         {"ke", "1.9*1.1"},
                                         {"pxx+pyy+pzz+pxy+pxz+pyz", "2.3+2.9+3.1+3.7+4.1+4.3"}}) {
    EXPECT_EQ(digest_after(std::string("timestep $(") + result + ")\nrun 0"),
              digest_after(std::string("timestep $(") + stand_in + ")\nrun 0"))
        << result;
  }
}

TEST(Script, ADumpTakesNoFileThatIsInUse) {
  const std::string melt = example_input("melt.in").text() + "\ndump a all atom 1 frames\n";
  EXPECT_THAT(error_of(melt + "dump b all xyz 1 ./frames"), HasSubstr("is already dump a"));
  md::Script script{TextFile::from_text("in", melt), {}};
  script.fetched["frames"] = "a potential";
  EXPECT_THAT(message_of<InputError>([&] { md::check_script(script); }),
              HasSubstr("frames is already an input"));
}

}  // namespace
}  // namespace runnel::test
