// Scripts as programs, and how they are checked.
#include "runnel/md/input/lammps/interpreter.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

class ScriptProgram : public testing::Test {
 protected:
  md::Script script_of(const std::string& text) {
    md::Script script{TextFile::from_text("in", text), {{"given", "a"}, {"given", "b"}}};
    script.fetch = [this](const std::string& name) {
      if (files.count(name) == 0) throw InputError("cannot read " + name);
      return files.at(name);
    };
    return script;
  }

  /// Its runs do nothing.
  std::string printed_by(const std::string& text) {
    const md::Script script = script_of(text);
    md::check_script(script);
    std::string printed;
    md::Hooks hooks;
    hooks.print = [&](const std::string& line) { printed += line + ";"; };
    hooks.write = [&](const auto& name, const auto& content, md::Writing) {
      files[name] = content();
    };
    md::run_script(script, hooks);
    return printed;
  }

  md::Demand check(const std::string& text) { return md::check_script(script_of(text)); }
  std::string error_of(const std::string& text) {
    return message_of<InputError>([&] { check(text); });
  }

  std::map<std::string, std::string> files;
  const std::string melt = example_input("melt.in").text();  ///< It has 18 lines.
};

TEST_F(ScriptProgram, Loops) {
  EXPECT_EQ(printed_by("label a\nvariable i loop 9 10 pad\nlabel b\nprint ${given}$i\nnext i\n"
                       "jump SELF b\nnext given\njump SELF a\nprint end"),
            "a09;a10;b09;b10;end;");
  files["other"] = "print skipped\nlabel here\nprint there\nquit\nprint never";
  EXPECT_EQ(printed_by("if 1 then 'jump other here' 'print no'\nprint no"), "there;");
  EXPECT_THAT(error_of("jump SELF nowhere"), HasSubstr("in:1: jump: in has no label nowhere"));
  EXPECT_THAT(error_of("variable e equal 1\nnext e"), HasSubstr("not an index or loop variable"));
}

TEST_F(ScriptProgram, BranchesAndLogic) {
  files["part"] = "print within";
  EXPECT_EQ(printed_by("if '${given} != a' then 'print 1' elif '(${given}==a) && !(2<1)' "
                       "'include part' 'print 2' else 'print 3'"),
            "within;2;");
  EXPECT_EQ(printed_by("print '$(1<2) $(1+1==2&&0||1) $(1|^1) $(!0+1) $(3>2>1)'"), "1 1 0 2 0;");
  EXPECT_EQ(printed_by("print \"\"\"two\nit's ${given}\"\"\""), "two\nit's a;");
  EXPECT_THAT(error_of("if 'temp > 1' then quit"), HasSubstr("'temp' can only be compared"));
  EXPECT_THAT(error_of("if 1 > 0 then quit"), HasSubstr("'then' must follow"));
}

TEST_F(ScriptProgram, ComputesAskForStatisticsAndForNoSnapshot) {
  md::Hooks hooks;
  hooks.print = [](const std::string& /*line*/) {};
  std::vector<std::size_t> statistics;
  hooks.run = [&](md::System& system, Index steps, const md::RunOptions& options) {
    statistics.push_back(options.statistics.size());
    EXPECT_FALSE(options.wants_snapshot(system.step + steps));
  };
  md::run_script(script_of(melt + R"(group few id 1:9
compute t few temp
compute p all pressure t
compute m few msd com yes
compute each all pe/atom
compute r few reduce max c_each fx
compute unused few ke
thermo_style custom step c_p c_t c_m[4] c_r[2]
run 10)"),
                 hooks);
  EXPECT_THAT(statistics, testing::ElementsAre(0, 6 + 3 + 2));
}

TEST_F(ScriptProgram, WhatNeverEndsMeetsALimit) {
  EXPECT_THAT(error_of("jump SELF"), HasSubstr("in:1: jump: the script has passed the limit"));
  files["self"] = "\ninclude self";
  EXPECT_EQ(error_of("include self"),
            "self:2: include: files are nested more than 16 deep; does self include itself?");
}

TEST_F(ScriptProgram, EveryBranchThatResultsMayChooseIsChecked) {
  EXPECT_THAT(
      error_of(melt + "if '$(temp) > 100' then 'fix 2 all rigid' else 'mass 3 1'"),
      testing::AllOf(HasSubstr("in:19: fix: the style 'rigid'"), HasSubstr("in:19: mass: '3'")));
  EXPECT_EQ(check(melt + "if '${cells} > 100' then 'fix 2 all rigid'").runs, 1);
  EXPECT_EQ(check(melt + "if '$(temp) > 100' then 'replicate 2 1 1'\nrun 1").atoms, 8000);
}

TEST_F(ScriptProgram, ALoopOnResultsIsNotTakenForEndless) {
  for (const std::string condition : {"$(temp) > 0.5", "$(temp) > 500", "${kept} > 0"}) {
    const md::Demand demand = check(melt + "label a\nrun 10\nvariable kept equal $(ke)\nif '" +
                                    condition + "' then 'jump SELF a'");
    EXPECT_EQ(demand.first_irreproducible_run, 2);
  }
  EXPECT_EQ(check(melt + "label a\nrun 10\nif '$(step) < 150' then 'jump SELF a'").runs, 6);
}

TEST_F(ScriptProgram, BranchesThatGoTogetherAreNoFault) {
  EXPECT_EQ(check(melt + "if '$(temp) > 5' then 'region r sphere 0 0 0 1'\n"
                         "if '$(temp) <= 5' then 'region r sphere 0 0 0 2'\ngroup g region r")
                .runs,
            1);
  EXPECT_EQ(check(melt + "minimize 0 0 1000 1000\nrun 500 upto").runs, 3);
}

TEST_F(ScriptProgram, ARefusalNamesEveryWord) {
  const auto expect_named = [&](const std::string& line, const std::vector<std::string>& words) {
    const std::string error = error_of(melt + line);
    EXPECT_EQ(occurrences(error, "in:"), 1) << error;
    for (const std::string& word : words) EXPECT_THAT(error, HasSubstr("'" + word + "'"));
  };
  expect_named("thermo_style custom step heat temp cold", {"heat", "cold"});
  expect_named("velocity all create 1 1 bias yes loop local rigid r", {"bias", "local", "rigid"});
  expect_named("dump d all custom 1 f id proc x mux", {"proc", "mux"});
  expect_named("print $(xcm(all,x)+gyration(all)+heat)", {"xcm", "gyration", "heat"});
  EXPECT_THAT(error_of("shell ls"), HasSubstr("cannot run other programs"));
}

TEST_F(ScriptProgram, ComputesAreCheckedBeforeTheFirstStep) {
  const auto error_with = [&](const std::string& column) {
    return error_of(melt + "compute m all msd\ncompute a all ke/atom\nthermo_style custom " +
                    column + "\nrun 1");
  };
  EXPECT_THAT(error_with("c_none"), HasSubstr("compute none must come first"));
  EXPECT_THAT(error_with("c_m[5]"), HasSubstr("takes an index from 1 to 4"));
  EXPECT_THAT(error_with("c_a"), HasSubstr("has a value for each atom"));
  EXPECT_THAT(error_of(melt + "print $(fnorm)"),
              HasSubstr("unless the last run's thermo_style has it"));
}

TEST_F(ScriptProgram, WhatCannotGoTogetherIsRefused) {
  EXPECT_THAT(error_of(melt + "fix p all setforce 1 0 0\nminimize 0 0 1 1"),
              HasSubstr("can only set zeros"));
  EXPECT_THAT(error_of(melt + "fix w all wall/reflect xlo EDGE"),
              HasSubstr("across a periodic axis"));
  EXPECT_THAT(error_of(melt + "min_modify dmax 9\nminimize 0 0 1 1"),
              HasSubstr("at most the cutoff"));
  EXPECT_THAT(error_of(melt + "run 50 upto"), HasSubstr("already at step 100"));
  EXPECT_THAT(error_of("boundary p p pf"), HasSubstr("both faces of an axis must be periodic"));
}

TEST_F(ScriptProgram, ResettingTheStepMovesTheTimeOnOrClearsIt) {
  EXPECT_EQ(printed_by("timestep 2\nreset_timestep 10\nprint $(time)\nreset_timestep 4\n"
                       "print $(time)\nreset_timestep 5 time 7\nprint $(time)"),
            "20;0;7;");
}

TEST_F(ScriptProgram, LabelsStandForTypes) {
  const auto written_by = [&](const std::string& labels, const std::string& c, const std::string& h,
                              const std::string& ch) {
    files["data"] = "\n2 atoms\n2 atom types\n1 bonds\n2 bond types\n0 9 xlo xhi\n" + labels +
                    "\nMasses\n\n" + c + " 12\n" + h + " 1\n\nAtoms\n\n1 1 " + h + " 1 0 0\n2 1 " +
                    c + " 2 0 0\n\nBonds\n\n1 " + ch + " 1 2\n";
    printed_by(
        "atom_style bond\nread_data data\nbond_style harmonic\nbond_coeff * 1 1\nbond_coeff " + ch +
        " 5 2\ngroup g type " + h + "\nset group g vx 3\nmass " + c +
        " 13\nwrite_data labelled\nlabelmap clear\nwrite_data out");
    return files.at("out");
  };
  const std::string plain = written_by("", "1", "2", "2");
  const std::string labels = "\nAtom Type Labels\n\n1 C\n2 H\n\nBond Type Labels\n\n1 C-C\n2 C-H\n";
  EXPECT_EQ(written_by(labels, "C", "H", "C-H"), plain);
  EXPECT_THAT(files.at("labelled"), HasSubstr(labels));
  EXPECT_THAT(error_of(melt + "labelmap atom 1 2x"), HasSubstr("cannot be a label"));
}

}  // namespace
}  // namespace runnel::test
