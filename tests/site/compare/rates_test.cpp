#include "runnel/support/statistics.hpp"
#include "tests/site/compare/synthetic.hpp"

namespace runnel::test {
namespace {

using site::Verdict;

std::size_t count(const site::Comparison& comparison, Verdict verdict) {
  return std::count_if(comparison.findings.begin(), comparison.findings.end(),
                       [&](const site::Finding& finding) { return finding.verdict == verdict; });
}

/// The noise is in each run as a whole, and again in each of its repeats.
site::Record noisy_run(double rate, double noise, int repeats, std::mt19937& engine) {
  std::normal_distribution factor(1.0, noise);
  apps::Rate measured{rate * factor(engine), "GFLOP/s"};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    measured.samples.push_back(measured.value * factor(engine));
  }
  site::Record run("hpl", Status::passed);
  run.set_rate(measured);
  return run;
}

/// Of 2,000 trials.
std::map<Verdict, int> verdicts(int baseline_runs, int repeats, double noise, double speed) {
  std::mt19937 engine(baseline_runs);
  std::map<Verdict, int> counts;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<site::Record> runs(baseline_runs, {"hpl", Status::passed});
    site::Runs baseline;
    for (site::Record& run : runs)
      baseline.push_back(&(run = noisy_run(100, noise, repeats, engine)));
    const site::Record fresh = noisy_run(100 * speed, noise, repeats, engine);
    ++counts[site::judge_rates(baseline, {&fresh}, 0.05).verdict];
  }
  return counts;
}

Verdict verdict_on(const std::vector<double>& accepted, double rate) {
  std::vector<Json> baseline;
  baseline.reserve(accepted.size());
  for (const double value : accepted) baseline.push_back(gpu_record(value));
  return compared(baseline, {gpu_record(rate)}).findings.at(0).verdict;
}

TEST(Statistics, AreThoseOfTheTextbook) {
  EXPECT_EQ(median({5, 1, 3}), 3);
  EXPECT_EQ(median({4, 1, 3, 100}), 3.5);
  EXPECT_DOUBLE_EQ(spread({9, 10, 12, 1000, 8}), 1.4826 * 2 / 10);
}

TEST(Rates, A30PercentSlowdownUnder3PercentNoiseIsCaught99TimesIn100) {
  for (const int runs : {1, 3, 5, 10}) {
    for (const int repeats : {1, 3, 5}) {
      EXPECT_GE(verdicts(runs, repeats, 0.03, 0.7)[Verdict::slower], 1980)
          << runs << " " << repeats;
    }
  }
}

TEST(Rates, NoiseAloneIsHardlyEverCalledSlower) {
  for (const int runs : {1, 3, 5, 10}) {
    auto counts = verdicts(runs, 5, 0.03, 1);
    EXPECT_LE(counts[Verdict::slower], 2) << runs;
    EXPECT_GE(counts[Verdict::same], 1900) << runs;
  }
}

TEST(Rates, HeavyNoiseIsSaidToBeTooNoisy) {
  EXPECT_GE(verdicts(10, 5, 0.15, 1)[Verdict::too_noisy], 1980);
}

TEST(Rates, MoreAcceptedRunsShowSmallerChanges) {
  EXPECT_EQ(verdict_on({100}, 88), Verdict::too_noisy);
  const std::vector<double> steady{100, 101, 99, 100, 100.5, 99.5, 100, 100};
  EXPECT_EQ(verdict_on(steady, 88), Verdict::slower);
  EXPECT_EQ(verdict_on(steady, 97), Verdict::same);
  EXPECT_EQ(verdict_on(steady, 115), Verdict::faster);
}

TEST(Rates, ARateThatTheBaselineItselfHasSeenIsNoRegression) {
  EXPECT_EQ(verdict_on({100, 101, 99, 100, 60}, 62), Verdict::too_noisy);
  EXPECT_EQ(verdict_on({100, 101, 99, 100, 60}, 40), Verdict::slower);
}

/// A run with a case for each rate.
std::vector<Json> cases_at(const std::vector<double>& rates, bool on_cpu) {
  std::vector<Json> records;
  records.reserve(rates.size());
  for (const double rate : rates) {
    records.push_back(changed(on_cpu ? host_record(rate) : gpu_record(rate), "/case",
                              fmt::format("case-{}", records.size())));
  }
  return records;
}

std::size_t slower_among(const std::vector<double>& rates, bool on_cpu) {
  const std::vector<double> before(rates.size(), 100);
  return count(compared(cases_at(before, on_cpu), cases_at(rates, on_cpu)), Verdict::slower);
}

TEST(Rates, ACpuWhoseOtherCasesWanderNeedsALargerDrop) {
  EXPECT_EQ(slower_among({70, 88, 111, 92, 108, 85, 104, 113}, true), 0);
  EXPECT_EQ(slower_among({35, 88, 111, 92, 108, 85, 104, 113}, true), 1);
  EXPECT_EQ(slower_among({70, 88, 111, 92, 108, 85, 104, 113}, false), 1);
}

TEST(Rates, ALongBaselineDoesNotVouchForANoisyRun) {
  std::vector<Json> baseline;
  for (int run = 0; run < 20; ++run) {
    for (const Json& record : cases_at(std::vector<double>(8, 93 + 0.7 * run), true))
      baseline.push_back(record);
  }
  const auto fresh = cases_at({65, 88, 111, 92, 108, 90, 104, 113}, true);
  EXPECT_EQ(count(compared(baseline, fresh), Verdict::slower), 0);
}

TEST(Rates, ASlowdownOfManyCasesOnACpuIsNotTakenForNoise) {
  std::mt19937 engine(3);
  std::normal_distribution factor(1.0, 0.03);
  for (const std::size_t slowed : {1, 6, 16}) {
    std::size_t caught = 0;
    constexpr std::size_t trials = 300;
    for (std::size_t trial = 0; trial < trials; ++trial) {
      std::vector<double> before(16);
      std::vector<double> after(16);
      for (std::size_t i = 0; i < before.size(); ++i) {
        before[i] = 100 * factor(engine);
        after[i] = (i < slowed ? 70 : 100) * factor(engine);
      }
      caught += count(compared(cases_at(before, true), cases_at(after, true)), Verdict::slower);
    }
    EXPECT_GE(100 * caught, 99 * slowed * trials) << slowed;
  }
}

TEST(Rates, LaunchesOnACpuMayDifferTwofold) {
  const auto verdict = [](const Json& before, const Json& after) {
    const auto launch = [](const Json& record) { return changed(record, "/case", "probe-launch"); };
    return compared({launch(before)}, {launch(after)}).findings.at(0).verdict;
  };
  EXPECT_EQ(verdict(host_record(100), host_record(50)), Verdict::too_noisy);
  EXPECT_EQ(verdict(gpu_record(100), gpu_record(50)), Verdict::slower);
}

std::vector<Json> cluster_of_56() {
  std::vector<Json> gpus;
  gpus.reserve(56);
  for (int gpu = 0; gpu < 56; ++gpu) gpus.push_back(gpu_record(96 + 8.0 * gpu / 55, gpu));
  return gpus;
}

TEST(Peers, OneGpuOf56At75PercentIsNamedAndNoOther) {
  const std::vector<Json> healthy = cluster_of_56();
  EXPECT_EQ(compared(healthy, healthy).exit_code(), ExitCode::passed);
  for (const int slow : {0, 17, 55}) {
    std::vector<Json> gpus = healthy;
    gpus[slow]["rate"]["value"] = 75;
    const site::Comparison comparison = compared(healthy, gpus);
    ASSERT_EQ(comparison.slow_gpus.size(), 1);
    EXPECT_EQ(comparison.slow_gpus[0].host, fmt::format("node{}", slow / 4));
    EXPECT_EQ(comparison.slow_gpus[0].uuid, fmt::format("GPU-{:04}", slow));
    EXPECT_EQ(count(comparison, Verdict::same), 1);
    EXPECT_EQ(comparison.exit_code(), ExitCode::regression);
  }
}

TEST(Peers, TheLikelyCauseIsWhatSetsTheGpuApart) {
  const auto cause = [](const char* pointer, const Json& value) {
    std::vector<Json> gpus = cluster_of_56();
    gpus[9] = changed(gpu_record(75, 9), pointer, value);
    return compared(gpus, gpus).slow_gpus.at(0).likely_cause;
  };
  EXPECT_EQ(cause("/telemetry/power_cap_watts", 250), "a low power cap (250 W against 400)");
  EXPECT_EQ(cause("/telemetry/throttle_reasons", {"thermal"}), "throttling (thermal)");
  EXPECT_EQ(cause("/telemetry/sm_clock_mhz", 1050), "a low SM clock (1050 MHz against 1410)");
  EXPECT_EQ(cause("/environment/driver", "535.1"), "unlike its peers, driver: 550.54 -> 535.1");
  EXPECT_THAT(cause("/telemetry", nullptr), HasSubstr("no telemetry"));
}

TEST(Peers, AnotherModelIsNoPeerAndAbsentGpusAreListed) {
  std::vector<Json> gpus = cluster_of_56();
  gpus.back() = changed(gpu_record(30, 99), "/device/name", "Tesla P100");
  const site::Comparison comparison = compared(cluster_of_56(), gpus);
  EXPECT_TRUE(comparison.slow_gpus.empty());
  EXPECT_THAT(comparison.gpus_not_reached, testing::ElementsAre("node13: GPU-0055"));
}

}  // namespace
}  // namespace runnel::test
