#include "apps/site/records/printing.hpp"
#include "tests/site/compare/synthetic.hpp"

namespace runnel::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Not;

class Compare : public ProgramTest {
 protected:
  Compare() { shell("mkdir base new"); }

  void save(const std::string& file, const std::vector<Json>& records) const {
    write(file, Json(records).dump());
  }
  Outcome compare(const std::string& options = "") const {
    return shell("runnel-site compare base new " + options);
  }
  Outcome compare(const std::vector<Json>& baseline, const std::vector<Json>& fresh,
                  const std::string& options = "") const {
    save("base/a.json", baseline);
    save("new/a.json", fresh);
    return compare(options);
  }
  Outcome accept(const std::vector<Json>& records, const std::string& options = "") const {
    save("new/a.json", records);
    return shell("runnel-site accept base new " + options);
  }
  std::string baseline_contents() const {
    return shell("find base | sort; find base -type f | sort | xargs -r cat").out;
  }

  const Json usual_ = gpu_record(100);
  const Json perturbed_ = changed(usual_, "/fingerprint/norm/value", 2.5 + 3e-9);
};

TEST_F(Compare, GivesEachVerdictInTheTableAndInJunit) {
  std::vector<Json> baseline;
  for (const char* name : {"a", "b", "c", "d", "e", "f"})
    baseline.push_back(gpu_record(100, 0, name));
  const Outcome outcome =
      compare(baseline,
              {gpu_record(99, 0, "a"), gpu_record(150, 0, "b"), gpu_record(60, 0, "c"),
               changed(gpu_record(100, 0, "d"), "/rate/samples", {70, 100, 130}),
               changed(gpu_record(100, 0, "e"), "/status", "failed"), gpu_record(1, 0, "<g&\x1b")},
              "--junit out.xml");
  EXPECT_EQ(outcome.code, 1);
  for (const char* row :
       {"a .tuned. +100 +99 GFLOP/s +-1.0% +19% +same", "b [^\n]*faster", "c [^\n]*slower",
        "d [^\n]*too noisy", "e [^\n]*wrong", "f [^\n]*not run"}) {
    EXPECT_THAT(outcome.out, ContainsRegex(std::string("\n  ") + row + "\n"));
  }
  EXPECT_THAT(read("out.xml"), AllOf(HasSubstr(R"(tests="7" failures="3" errors="0" skipped="2")"),
                                     HasSubstr("name=\"&lt;g&amp;? (tuned)\""),
                                     HasSubstr("slower: 60 GFLOP/s against 100 (-40.0%")));
}

TEST_F(Compare, EndsWithTheCodeOfTheGravestFinding) {
  const Json noisy = changed(usual_, "/rate/samples", {70, 100, 130});
  EXPECT_EQ(compare({usual_}, {usual_}, "--strict").code, 0);
  EXPECT_EQ(compare({usual_}, {gpu_record(200)}).code, 0);
  EXPECT_EQ(compare({usual_}, {gpu_record(60)}).code, 4);
  EXPECT_EQ(compare("--tolerance 50").code, 0);
  EXPECT_EQ(compare("--tolerance nan").code, 2);
  EXPECT_EQ(compare("--junit base/a.json").code, 2);
  EXPECT_EQ(compare({usual_}, {}).code, 4);
  EXPECT_EQ(compare({usual_, host_record(1)}, {usual_}).code, 4);
  EXPECT_EQ(compare({usual_}, {changed(usual_, "/status", "unchecked")}).code, 4);
  EXPECT_EQ(compare({usual_}, {noisy}).code, 0);
  EXPECT_EQ(compare("--strict").code, 5);
  EXPECT_EQ(compare({usual_, host_record(1)}, {noisy}, "--strict").code, 4);
  EXPECT_EQ(compare({changed(usual_, "/status", "unchecked")}, {usual_}).code, 2);
}

TEST_F(Compare, JudgesOnlyTheChosenCasesAndRefusesAMisspeltOne) {
  const Json melt = gpu_record(10, 0, "md-[melt]");
  const Json portable = changed(melt, "/run/kernels", "portable");
  EXPECT_EQ(
      compare({usual_, melt, portable, gpu_record(9, 0, "md-eam")}, {gpu_record(50), melt}).code,
      4);
  EXPECT_THAT(compare("--cases 'md-*'").out, HasSubstr("\n1 same, 2 not run;"));
  EXPECT_THAT(compare("--cases 'hpl-1638?,md-eam'").out, HasSubstr("\n1 slower, 1 not run;"));
  EXPECT_EQ(compare("--cases 'md-[melt]' --kernels tuned").code, 0);
  const Outcome misspelt = compare("--cases md-eam,hlp");
  EXPECT_EQ(misspelt.code, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("no case matches 'hlp'; choose from: hpl-16384, md-"));
  EXPECT_EQ(compare({usual_}, {usual_}, "--kernels portable").code, 2);
}

TEST_F(Compare, LeavesOutTheExceptedCasesButNotAll) {
  const Json melt = gpu_record(10, 0, "md-melt");
  const Outcome outcome =
      compare({usual_, melt}, {gpu_record(50), melt}, "--except 'hpl-*,absent'");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("\n1 same;"));
  EXPECT_THAT(compare({usual_}, {usual_}, "--except '*'").err, HasSubstr("leaves no case"));
}

TEST_F(Compare, ChecksAnswersAcrossBackEnds) {
  const Json close = changed(usual_, "/fingerprint/norm/value", 2.5 + 0.9e-9);
  const Outcome agreed = compare({host_record(1)}, {close});
  EXPECT_EQ(agreed.code, 0);
  EXPECT_THAT(agreed.out, HasSubstr("its answer agrees with host, EPYC"));
  const Outcome differed = compare({host_record(1)}, {perturbed_});
  EXPECT_EQ(differed.code, 1);
  EXPECT_THAT(differed.out,
              HasSubstr("norm is 2.500000003, not within 1e-09 of the 2.5 from host"));
  EXPECT_EQ(compare({usual_}, {changed(usual_, "/fingerprint/norm/value", nullptr)}).code, 1);
}

TEST_F(Compare, WithNoAcceptedAnswerTheMinorityIsWrong) {
  const Json other = gpu_record(100, 0, "other");
  const Json portable = changed(usual_, "/run/kernels", "portable");
  EXPECT_THAT(compare({other}, {other, perturbed_, portable, host_record(1)}).out,
              AllOf(HasSubstr(" 1 wrong"), ContainsRegex("16384 .tuned.[^\n]*wrong")));
  EXPECT_THAT(compare({other}, {other, perturbed_, portable}).out, HasSubstr(" 2 wrong"));
}

TEST_F(Compare, ShowsWhatChangedBesideARegression) {
  Json slow = gpu_record(50);
  slow["environment"] = {{"driver", "560.28"}, {"modules", {"gcc/12", "cuda/12.6"}}};
  slow["telemetry"]["power_cap_watts"] = 250;
  slow["problem"]["nb"] = 64;
  const auto shows_changes =
      AllOf(ContainsRegex("driver: 550.54 -.* 560.28"),
            ContainsRegex("modules: cuda/12.2 -.* cuda/12.6\n"), HasSubstr("power cap (W): 400 -"),
            HasSubstr("NB: 512 -"), Not(HasSubstr("clock")));
  EXPECT_THAT(compare({usual_}, {slow}, "--junit out.xml").out, shows_changes);
  EXPECT_THAT(read("out.xml"), shows_changes);
}

TEST_F(Compare, AnotherProblemIsAnErrorThatCostsNoOtherCaseItsVerdict) {
  for (const Json& baseline : {usual_, host_record(1)}) {
    const Json edited = changed(perturbed_, "/problem/n", 8192);
    const Outcome outcome = compare({baseline, gpu_record(9, 0, "kept")},
                                    {edited, gpu_record(3, 0, "kept")}, "--junit out.xml");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("in base/a.json and new/a.json: n is 16384 and 8192."));
    EXPECT_THAT(outcome.out, AllOf(ContainsRegex("16384 [^\n]*other problem\n"),
                                   ContainsRegex("kept [^\n]*slower\n"), Not(HasSubstr("wrong"))));
    EXPECT_THAT(read("out.xml"), HasSubstr(R"(<error message="other problem">)"));
    EXPECT_EQ(compare({baseline}, {edited, changed(edited, "/status", "failed")}).code, 1);
  }
}

TEST_F(Compare, TheLastLineCountsWhatWasNotJudgedOrCompared) {
  const Json long_run = changed(gpu_record(5, 0, "long"), "/fingerprint", Json::object());
  const Json probe = changed(changed(long_run, "/case", "probe-memory"), "/app", "probe");
  const Json renamed = changed(usual_, "/fingerprint", {{"sum", usual_["fingerprint"]["norm"]}});
  EXPECT_THAT(compare({usual_, probe}, {usual_, probe}).out,
              testing::EndsWith("\n2 same; 0 could not be judged, 0 had no answer compared\n"));
  write("new/cut.json", "[{");
  const Outcome outcome = compare({usual_, long_run, probe, gpu_record(100, 4)},
                                  {renamed, long_run, gpu_record(1, 0, "new")});
  EXPECT_THAT(outcome.out,
              testing::EndsWith(
                  "\n2 same, 1 not run, 1 with no baseline; 2 could not be judged, 3 had no answer "
                  "compared; GPUs not reached on 1 node; 1 damaged file of new records skipped\n"));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("not compared, since it has no fingerprint"),
                    HasSubstr("not compared, since no other run has its fingerprint")));
}

TEST_F(Compare, ARateIsNotTheSameAsABaselineThatHasNone) {
  EXPECT_THAT(compare({changed(usual_, "/rate", nullptr)}, {usual_}).out,
              HasSubstr("1 with no baseline"));
}

TEST_F(Compare, ADamagedBaselineIsAnErrorInJunitTooAndTakesNoNewRuns) {
  const Json lost = gpu_record(100, 0, "lost");
  Json no_schema = lost;
  no_schema.erase("schema");
  for (const std::string& text :
       {lost.dump().substr(0, 200), std::string(), std::string(300, '\0'), no_schema.dump(),
        changed(lost, "/rate/value", "fast").dump(), changed(lost, "/status", "pased").dump(),
        Json::array({lost, nullptr}).dump()}) {
    write("base/lost.json", text);
    const Outcome outcome =
        compare({usual_}, {usual_, gpu_record(10, 0, "lost")}, "--junit out.xml");
    EXPECT_EQ(outcome.code, 2) << text;
    EXPECT_THAT(outcome.err, ContainsRegex("the baseline is damaged.*base/lost.json"));
    EXPECT_THAT(outcome.out, ContainsRegex("\n1 same.*1 damaged file in the baseline\n"));
    EXPECT_THAT(read("out.xml"), AllOf(HasSubstr(R"(errors="1")"), HasSubstr("base/lost.json")));
    EXPECT_EQ(accept({gpu_record(101)}).code, 2);
  }
  write("base/lost.json", R"({"name": "notes of another program"})");
  write("base/README", "Accepted in January.");
  EXPECT_EQ(compare({usual_}, {usual_}).code, 0);
}

TEST_F(Compare, AnErrorLeavesNoEarlierPassesInJunit) {
  ASSERT_EQ(compare({usual_}, {usual_}, "--junit out.xml").code, 0);
  write("base/a.json", "[{");
  EXPECT_EQ(compare("--junit out.xml").code, 2);
  EXPECT_THAT(read("out.xml"),
              AllOf(HasSubstr(R"(tests="1" failures="0" errors="1")"), HasSubstr("is damaged")));
  EXPECT_EQ(compare("--junit new/a.json").code, 2);
  EXPECT_EQ(json("new/a.json").at(0), usual_);
}

TEST_F(Compare, FindsADriftThoughEveryNightIsAccepted) {
  int night = 1;
  for (; night <= 60; ++night) {
    const Json run = on_night(gpu_record(100 * std::pow(0.99, night)), night);
    save("new/a.json", {run});
    if (night > 1 && compare().code != 0) break;
    ASSERT_EQ(accept({run}).code, 0);
  }
  EXPECT_LE(night, 10);
  EXPECT_EQ(compare().code, 4);
  EXPECT_THAT(compare().out, HasSubstr("a drift of -1.0% a run since 2026-01-02"));
}

TEST_F(Compare, NamesAndSkipsTruncatedAndForeignFiles) {
  const std::map<std::string, std::string> files{
      {"cut.json", Json::array({gpu_record(1)}).dump().substr(0, 200)},
      {"empty.json", ""},
      {"package.json", R"({"name": "other"})"},
      {"numbers.json", "[1, 2]"},
      {"deep.json", std::string(100000, '[') + std::string(100000, ']')},
      {"negative.json", gpu_record(-1).dump()},
      {"slurm-1.out", "done"}};
  for (const auto& [name, text] : files) write("new/" + name, text);
  write("new/r\xC3\xA9sultat 2.json", "\xEF\xBB\xBF" + usual_.dump(1) + "\r\n");
  const Outcome outcome = compare({usual_}, {});
  EXPECT_EQ(outcome.code, 0);
  for (const auto& [name, text] : files) EXPECT_THAT(outcome.err, HasSubstr("skipped new/" + name));
  EXPECT_EQ(occurrences(outcome.err, "\n"), files.size());
}

TEST_F(Compare, RefusesANewerSchemaAndAMissingFolder) {
  const Outcome outcome = compare({usual_}, {changed(usual_, "/schema", 2)});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("new/a.json has a record of schema 2"));
  EXPECT_THAT(shell("runnel-site compare base nowhere").err, HasSubstr("cannot read nowhere"));
}

TEST_F(Compare, AcceptTakesOnlyPassedRunsAndEachOnce) {
  const Json failed = changed(gpu_record(1, 0, "broken"), "/status", "failed");
  const Json unchecked = changed(gpu_record(1, 0, "unverified"), "/status", "unchecked");
  shell("rmdir base");
  EXPECT_EQ(accept({failed, unchecked}).code, 2);
  EXPECT_NE(shell("test -e base").code, 0);
  EXPECT_THAT(accept({usual_, failed, unchecked}).out,
              AllOf(HasSubstr("Left out broken"), HasSubstr("Left out unverified"),
                    HasSubstr("Accepted 1 ")));
  EXPECT_THAT(baseline_contents(), Not(ContainsRegex("broken|unverified")));
  EXPECT_THAT(accept({usual_}).out, HasSubstr("already has"));
  EXPECT_THAT(accept({usual_, gpu_record(102), gpu_record(104)}).out, HasSubstr("Accepted 2 "));
  EXPECT_THAT(compare().out, ContainsRegex(" 102 +102 "));
}

TEST_F(Compare, AcceptLeavesOutARunThatWasBuiltForAnotherGpu) {
  const Json foreign = changed(gpu_record(40, 0, "from-ptx"), "/run/arch_mismatch", true);
  const auto says_why = HasSubstr("Left out from-ptx in new/a.json: it was built for another GPU");
  const Outcome alone = accept({foreign});
  EXPECT_EQ(alone.code, 2);
  EXPECT_THAT(alone.err, says_why);
  EXPECT_THAT(accept({foreign, usual_}).out, AllOf(says_why, HasSubstr("Accepted 1 ")));
  EXPECT_THAT(baseline_contents(), Not(HasSubstr("from-ptx")));
}

TEST_F(Compare, AcceptsAtOnceStoreEachRunOnce) {
  std::vector<Json> runs;
  runs.reserve(100);
  for (int gpu = 0; gpu < 100; ++gpu) runs.push_back(gpu_record(100, gpu));
  save("new/a.json", runs);
  for (const std::string options : {"", "--replace"}) {
    const Outcome outcome = shell("rm -r base; for _ in 1 2 3 4; do runnel-site accept base new " +
                                  options + " & done; wait");
    EXPECT_EQ(occurrences(outcome.out, "Accepted 100 "), 1);
    EXPECT_EQ(occurrences(outcome.out, "already has"), 3);
    EXPECT_EQ(occurrences(baseline_contents(), "GPU-0099"), 1);
  }
}

TEST_F(Compare, ARefusedAcceptChangesNothing) {
  accept({usual_});
  const std::string before = baseline_contents();
  const Json good = gpu_record(5, 0, "another");
  EXPECT_EQ(accept({good, perturbed_}).code, 1);
  EXPECT_EQ(accept({good, changed(usual_, "/problem/n", 8192)}).code, 2);
  EXPECT_EQ(accept({good, changed(usual_, "/schema", 2)}).code, 2);
  EXPECT_EQ(accept({changed(usual_, "/status", "failed")}, "--replace").code, 2);
  save("new/a.json", {good});
  EXPECT_EQ(shell("trap '' XFSZ; ulimit -f 0; runnel-site accept base new").code, 3);
  EXPECT_EQ(baseline_contents(), before);
}

TEST_F(Compare, ReplacingTouchesOnlyItsOwnCasesAndCanBeUndone) {
  const Json other = gpu_record(5, 0, "other");
  accept({usual_, gpu_record(101), other});
  const std::string before = baseline_contents();
  const Json slow = changed(perturbed_, "/rate/value", 50);
  const std::string said = accept({slow}, "--replace").out;
  EXPECT_THAT(compare().out, HasSubstr("1 same, 1 not run"));
  shell("rm -r " + split_words(said).back());
  EXPECT_EQ(baseline_contents(), before);
}

TEST_F(Compare, AnotherScriptIsAnotherProblemAndNotAWrongAnswer) {
  const Json one = changed(usual_, "/problem/commands", "01");
  const Outcome outcome = compare({one}, {changed(perturbed_, "/problem/commands", "02")});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the scripts or their variables differ"));
  EXPECT_EQ(compare({one}, {changed(perturbed_, "/problem/commands", "01")}).code, 1);
  EXPECT_EQ(compare({one}, {usual_}).code, 0);
}

TEST_F(Compare, KeysOfALaterVersionSurviveInTheBaseline) {
  const Json later = changed(changed(usual_, "/humidity", 40), "/rate/confidence", 0.95);
  ASSERT_EQ(accept({later}).code, 0);
  Json stored = Json::parse(shell("cat base*/*/*/*.json").out).at(0);
  stored.erase("accepted");
  EXPECT_EQ(stored, later);
}

/// Two cases on each of the four GPUs of each node.
std::vector<Json> sweep_of(int nodes) {
  std::vector<Json> records;
  for (int gpu = 0; gpu < 4 * nodes; ++gpu) {
    for (const char* name : {"a", "b"}) records.push_back(gpu_record(100, gpu, name));
  }
  return records;
}

TEST_F(Compare, SumsUpEachNodeAndListsTheFailedOnes) {
  std::vector<Json> fresh = sweep_of(6);
  fresh[8]["rate"]["value"] = 60;
  fresh[17]["fingerprint"]["norm"]["value"] = 3;
  fresh[24]["rate"]["samples"] = {50, 100, 150};
  fresh[40]["device"]["uuid"] = fresh[41]["device"]["uuid"] = "GPU-replaced";
  fresh.erase(fresh.begin() + 32, fresh.begin() + 34);
  const Outcome outcome = compare(sweep_of(7), fresh, "--by-node --failed-nodes failed");
  EXPECT_THAT(outcome.out, HasSubstr(R"(
Nodes
  node0  passed
  node1  failed
      a (tuned) on GPU-0004: 60% of its own baseline
  node2  failed
      b (tuned) on GPU-0008: wrong
  node3  not judged
      a (tuned) on GPU-0012: too noisy
  node4  not judged
      a (tuned): run on 3 of 4 GPUs
      b (tuned): run on 3 of 4 GPUs
  node5  passed
  node6  not judged
      not reached
To keep jobs off the failed nodes: --exclude=node1,node2
)"));
  EXPECT_EQ(read("failed"), "node1,node2\n");
  EXPECT_EQ(compare(sweep_of(1), sweep_of(1), "--failed-nodes failed").code, 0);
  EXPECT_EQ(read("failed"), "\n");
  EXPECT_EQ(compare("--failed-nodes new/a.json").code, 2);
  EXPECT_EQ(compare("--failed-nodes out --junit ./out").code, 2);
}

TEST_F(Compare, ANewNodeIsJudgedByTheOthersAndMustRunEveryCase) {
  const auto summary = [&](const std::vector<Json>& fresh) {
    return compare(sweep_of(1), fresh, "--by-node").out;
  };
  const Json a = gpu_record(98, 8, "a");
  EXPECT_THAT(summary({a, gpu_record(101, 8, "b")}), HasSubstr("node2  passed\n"));
  EXPECT_THAT(summary({a, gpu_record(70, 8, "b")}), HasSubstr("node2  failed\n"));
  EXPECT_THAT(summary({a}), HasSubstr("node2  not judged\n      b (tuned): not run\n"));
}

TEST_F(Compare, ASlowRunAcrossNodesFailsNoOneOfThem) {
  Json run = changed(usual_, "/run/ranks", 2);
  run["devices"] = {{{"host", "node0"}, {"uuid", "GPU-0000"}},
                    {{"host", "node1"}, {"uuid", "GPU-0004"}}};
  const Outcome outcome = compare({run}, {changed(run, "/rate/value", 50)}, "--by-node");
  EXPECT_EQ(outcome.code, 4);
  EXPECT_EQ(occurrences(outcome.out, "not judged\n      hpl-16384 (tuned) on 2 nodes: 50% of"), 2);
  EXPECT_THAT(outcome.out, Not(HasSubstr("--exclude")));
}

TEST_F(Compare, TheListOfFailedNodesHoldsOnlyShortNames) {
  const Json wrong = changed(usual_, "/status", "failed");
  compare({usual_},
          {changed(wrong, "/run/host", "g7.example.org"), changed(wrong, "/run/host", "a; ls")},
          "--failed-nodes failed");
  EXPECT_EQ(read("failed"), "g7\n");
}

TEST_F(Compare, WritesPrometheusTextWhateverTheNames) {
  compare({usual_}, {gpu_record(50), gpu_record(2, 0, "a\"b\\c\nd\x1b")}, "--prometheus out.prom");
  const std::string labels = R"({platform="a100, NVIDIA A100",case="hpl-16384",kernels="tuned",)";
  const std::vector<std::string> lines = TextFile::from_text("out", read("out.prom")).lines;
  EXPECT_THAT(
      lines,
      testing::IsSupersetOf<std::string>(
          {"runnel_compare_exit_code 4", "runnel_verdict" + labels + R"(verdict="slower"} 1)",
           "runnel_rate" + labels + R"(host="node0",device="GPU-0000",unit="GFLOP/s"} 50)",
           "runnel_rate_ratio" + labels + R"(host="node0",device="GPU-0000"} 0.5)",
           R"(runnel_node_failed{host="node0"} 1)", R"(runnel_node_passed{host="node0"} 0)"}));
  const std::string label = R"([a-z]+="([^"\]|\\["\n])*")";
  EXPECT_THAT(
      lines,
      testing::Each(testing::MatchesRegex(fmt::format(
          R"(# (HELP|TYPE) runnel_[a-z_]+ .+|runnel_[a-z_]+(\{{{0}(,{0})*\}})? [0-9.]+)", label))));
  EXPECT_THAT(read("out.prom"), HasSubstr(R"(case="a\"b\\c\nd?")"));

  shell("rm -r base");
  EXPECT_EQ(compare("--prometheus out.prom").code, 2);
  EXPECT_THAT(read("out.prom"), testing::EndsWith("gauge\nrunnel_compare_exit_code 2\n"));
}

TEST(Markup, HoldsNothingThatXmlForbids) {
  EXPECT_EQ(site::escape_markup("<a href=\"&amp;\">"), "&lt;a href=&quot;&amp;amp;&quot;&gt;");
  EXPECT_EQ(site::escape_markup("a\uFFFE\uFFFF\x1b\nb"), "a???\nb");
  EXPECT_EQ(site::escape_markup("d\u00E9j\xE0 vu"), "d\u00E9j\uFFFD vu");
}

TEST_F(Compare, TheRunsOfASweepAreCasesOfTheirOwn) {
  Json run = usual_;
  run.erase("case");
  const std::vector sweep{
      run, changed(run, "/problem/filter_eps", 1e-4), changed(run, "/problem/filter_eps", 1e-6),
      changed(run, "/problem/alpha", 2), changed(run, "/problem/transpose_b", true)};
  EXPECT_EQ(accept(sweep).code, 0);
  EXPECT_THAT(compare().out, HasSubstr("5 same"));
}

}  // namespace
}  // namespace runnel::test
