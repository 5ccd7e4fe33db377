#include <map>

#include "runnel/backends/build_info.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

using Command = ProgramTest;

TEST_F(Command, MisuseGivesExitCode2) {
  for (const auto& [arguments, cause] :
       {std::pair{"hlp", "'hlp' is not a command"},
        {"hpl --n 8 --kernels fast", "--kernels"},
        {"hpl --n many", "--n takes"},
        {"blocksparse missing.perf", "cannot read missing.perf"},
        {"hpl --n 8 --json no/folder/out.json", "cannot write no/folder"}}) {
    const Outcome outcome = runnel(arguments);
    EXPECT_EQ(outcome.code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Command, ALeadingZeroIsNotOctal) {
  ASSERT_EQ(runnel("hpl --n 0100 --nb 064 --device-memory 090MiB --json out.json").code, 0);
  const auto record = json("out.json")[0];
  EXPECT_EQ(record.at("problem").at("nb"), 64);
  EXPECT_EQ(record.at("run").at("tuning")[0], "--device-memory=" + std::to_string(90 << 20));
}

TEST_F(Command, ChecksInputWithNoGpu) {
  write("HPL.dat", example_input("HPL.dat"));
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 xhpl --check-input");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("2 test(s).\nN = 2048 needs about"));
}

TEST_F(Command, AGpuBuildNeverFallsBackToTheCpu) {
  if (!build::has_gpu) GTEST_SKIP() << "this build is for the host";
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 xhpl --n 8");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("CUDA_VISIBLE_DEVICES=''"));
}

TEST_F(Command, SaysWhereEachRankRuns) {
  const Outcome outcome = runnel("hpl --n 64", 2);
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  for (const char* part : {"rank 0 on", "rank 1 on", "PASSED"})
    EXPECT_EQ(occurrences(outcome.out, part), 1) << part;
}

TEST_F(Command, OneRanksErrorEndsTheJobAndIsPrintedOnce) {
  const Outcome outcome = shell(
      "$MPIEXEC -n 3 runtime_tests --gtest_also_run_disabled_tests --gtest_filter=*OneRankFails");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(occurrences(outcome.err, "task 'prepare' on lane 'cpu' failed: boom"), 1)
      << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("error on rank 1 ("));
  EXPECT_EQ(occurrences(outcome.out, "outlived"), 0);
}

std::string scenario(int ranks, const std::string& name) {
  return "$MPIEXEC -n " + std::to_string(ranks) +
         " runtime_tests --gtest_also_run_disabled_tests --gtest_filter=*" + name;
}

TEST_F(Command, OneMessageNamesTheRankThatFroze) {
  for (const auto& [name, rank] :
       {std::pair("FreezesDuringAPeerCopy", "1"), {"FreezesDuringSetUp", "2"}}) {
    const Outcome outcome = shell(scenario(3, name));
    EXPECT_EQ(outcome.code, 3);
    EXPECT_EQ(occurrences(outcome.err, "runnel: error"), 1) << outcome.err;
    EXPECT_THAT(outcome.err,
                HasSubstr("; no answer comes from rank " + std::string(rank) + " on "));
    EXPECT_EQ(occurrences(outcome.out, "outlived"), 0);
  }
}

TEST_F(Command, AnIdleRankNoticesThatTheWorkingOneFroze) {
  const Outcome outcome = shell(R"(
    export run='runnel hpl --n 12000 --nb 128 --p 1 --q 1 --kernels portable --one-lane'
    : >out
    (until grep -q 'eps is' out; do sleep 0.02; done; kill -STOP `cat victim`) &
    $MPIEXEC -n 2 sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] && echo $$ >victim
      exec $run --watchdog 4 --share-devices --allow-arch-mismatch' >out)");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no answer comes from rank 0 on ")) << outcome.err;
}

TEST_F(Command, ARankThatIsKilledDuringAPeerCopyEndsTheJob) {
  const Outcome outcome = shell(scenario(3, "IsKilledDuringAPeerCopy"));
  EXPECT_EQ(outcome.code, 128 + 9);
  EXPECT_EQ(occurrences(outcome.out, "outlived"), 0);
}

TEST_F(Command, AWindowThatCannotBeExportedFallsBackToStaging) {
  if (build::has_gpu) GTEST_SKIP() << "only the host's window obeys ulimit -f";
  const Outcome outcome = shell(scenario(3, "CannotExportItsWindow"));
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  for (const char* line : {"0: staged (exporting shared memory failed: File too large)",
                           "1: staged (exporting shared memory failed", "2: peer copy ()"}) {
    EXPECT_THAT(outcome.out, HasSubstr(line));
  }
}

TEST_F(Command, RecordsAndTheDoctorShowRoutesAndCounts) {
  const std::string shared = " --share-devices --allow-arch-mismatch";
  const std::string route = build::has_gpu ? "peer copy" : "host memory";
  EXPECT_THAT(shell("$MPIEXEC -n 2 runnel doctor" + shared).out,
              testing::ContainsRegex("1 +0 +" + route));
  ASSERT_EQ(shell("$MPIEXEC -n 2 runnel hpl --n 640 --nb 64 --json r.json" + shared).code, 0);
  const auto record = json("r.json").at(0);
  EXPECT_EQ(record["run"]["routes"], (nlohmann::json{{route, 2}}));
  const auto& per_step = record["profile"]["per_step"];
  EXPECT_EQ(per_step["steps"], 10);
  // One for each step after the first, and four to hand over b, the pivots' check and x.
  EXPECT_EQ(per_step["host_waits"], 1.3);
  // A rank sends its own half of L, and a little for the solve.
  EXPECT_NEAR(per_step["bytes_sent"].get<double>() * 10 / (2 * 640 * 640), 1.2, 0.05);
}

TEST_F(Command, KillingOneRankEndsTheJob) {
  write("long.in", example_input("melt.in").text() + "\nrun 100000000\n");
  // The rank that is to die leaves its process number, and dies once the first run is over.
  const Outcome outcome = shell(R"(
    run='runnel md -in long.in --share-devices --allow-arch-mismatch --json records.json'
    (until [ -s records.json ]; do sleep 0.1; done; kill -KILL $(cat victim)) &
    timeout 120 $MPIEXEC -n 2 $run : -n 1 sh -c "echo \$\$ >victim; exec $run")");
  EXPECT_THAT(outcome.code, testing::Not(testing::AnyOf(0, 124))) << outcome.err;
  EXPECT_EQ(occurrences(outcome.err, "signal 9"), 1) << outcome.err;
  EXPECT_EQ(json("records.json").at(0).at("status"), "passed");
}

TEST_F(Command, TheTraceHasATrackForEachLaneAndRespectsDependencies) {
  ASSERT_EQ(runnel("hpl --n 300 --nb 100 --trace trace.json").code, 0);
  std::map<int, std::string> tracks;
  std::map<int, double> track_end;
  std::map<std::string, nlohmann::json> last;
  const auto trace = json("trace.json");
  for (const auto& event : trace.at("traceEvents")) {
    const int track = event.at("tid");
    if (event.at("name") == "thread_name") tracks[track] = event.at("args").at("name");
    if (event.at("ph") != "X") continue;
    EXPECT_GE(event.at("ts").get<double>(), track_end[track]);
    track_end[track] = event.at("ts").get<double>() + event.at("dur").get<double>();
    last[tracks.at(track) + ": " + event.at("name").get<std::string>()] = event;
  }
  EXPECT_EQ(tracks.size(), 4U);
  EXPECT_GT(last.at("lu: panel: factor panel").at("dur"), 0);
  EXPECT_LT(last.at("lu: panel: factor panel").at("ts"), last.at("lu: update: residual").at("ts"));
}

}  // namespace
}  // namespace runnel::test
