// The mini-apps as workloads.
#include <fmt/core.h>

#include <numeric>

#include "apps/blocksparse/record.hpp"
#include "apps/hpl/summary.hpp"
#include "apps/md/record.hpp"
#include "apps/suite/md_scripts.hpp"
#include "apps/suite/pace.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::apps {
namespace {

/// A matrix that spilt into the host's memory would not compare with one that did not.
void require_resident(const hpl::internal::Problem& problem, const FreeMemory& free) {
  const hpl::internal::Budget budget{hpl::internal::device_budget(free.device_bytes),
                                     free.host_bytes};
  if (hpl::internal::largest_size(problem, budget, true) >= problem.n) return;
  throw EnvironmentError(
      fmt::format("it needs {} on each rank's device, where {} are available",
                  format_bytes(hpl::internal::plan_memory(problem, HUGE_VAL, false).device_bytes),
                  format_bytes(std::max(budget.device_bytes, 0.0))));
}

/// Multiplies again and again with no pause, and checks the last product. Gives the median time.
Record multiply_steadily(const Bench& bench, const BlocksparseInput& input,
                         const blocksparse::internal::Problem& problem, Pace& pace) {
  using blocksparse::BlockMatrix;
  blocksparse::internal::Result result;
  double difference = 0;
  pace.seconds_each([&](Index count) {
    if (result.status == Status::failed) return HUGE_VAL;
    result = {};  // Its memory serves the next.
    const Stopwatch clock;
    Index left = count;
    result = time_multiply(bench.grid, problem, {count}, [&](const BlockMatrix& c) {
      if (--left > 0) return Status::unchecked;
      bench.meter.worked_for(clock.seconds());
      difference = vector_test(bench.grid, problem, c);
      return difference <= 1 ? Status::passed : Status::failed;
    });
    return std::accumulate(result.seconds.begin(), result.seconds.end(), 0.0);
  });
  result.seconds = {median(result.seconds)};
  Record record = multiply_record(bench.grid, input, problem, {pace.count()}, result,
                                  checksums(bench.grid, result.c));
  record["answer"]["vector_test"] = difference;
  return record;
}

}  // namespace

Workload hpl_workload(Index n) {
  const int p = squarest_rows(world_size());
  const hpl::internal::Case test{
      n, hpl::internal::default_block_size(n, world_size()), {p, world_size() / p}};
  Workload workload;
  workload.summary = fmt::format("LU of order {}", n);
  workload.configure = configure_for_hpl;
  workload.require_room = [=](const FreeMemory& free) {
    require_resident({n, test.nb, p, world_size() / p}, free);
  };
  workload.prepare = [test](const Bench& bench) -> Trial {
    hpl::internal::Settings settings;
    settings.lu.device_bytes = hpl::internal::device_budget(bench.free.device_bytes);
    settings.on_timed = [&bench](double seconds) { bench.meter.worked_for(seconds); };
    return [&bench, test, settings] {
      const hpl::internal::Result result =
          hpl::internal::run_benchmark(bench.grid, test.n, test.nb, settings);
      return hpl_record(test, result, {}, settings.threshold, "double");
    };
  };
  return workload;
}

Workload blocksparse_workload(const std::string& preset, Index molecules, double trial_seconds) {
  BlocksparseArguments arguments;
  arguments.preset = preset;
  arguments.molecules = molecules;
  const BlocksparseInput input = read_blocksparse_input(arguments);
  Workload workload;
  workload.summary = fmt::format("the filtered square of {} for {} molecules", preset, molecules);
  workload.require_room = [footprint = input.footprint](const FreeMemory& free) {
    require_room(footprint, world_size(), free.device_bytes, free.host_bytes);
  };
  workload.prepare = [input, trial_seconds](const Bench& bench) -> Trial {
    return [&bench, input, problem = load_problem(bench.grid, input, bench.free),
            pace = Pace(trial_seconds)]() mutable {
      return multiply_steadily(bench, input, problem, pace);
    };
  };
  return workload;
}

Workload md_workload(Material material, Index cells, Index steps) {
  const md::Script script = suite_script(material, cells, steps);
  const char* atoms = material == Material::lj     ? "Lennard-Jones atoms"
                      : material == Material::ions ? "ions"
                                                   : "EAM atoms";
  Workload workload;
  workload.summary = fmt::format("{} steps of {} {}", steps, 4 * cells * cells * cells, atoms);
  workload.require_room = [script](const FreeMemory& free) {
    require_memory(free, md::check_script(script));
  };
  workload.prepare = [script](const Bench& bench) -> Trial {
    return [&bench, script] {
      MdOutcome outcome;
      md::Hooks hooks;
      hooks.print = [](const std::string& /*line*/) {};
      hooks.run = [&](md::System& system, Index count, const md::RunOptions& options) {
        outcome = simulate(bench.grid, system, count, options, bench.meter);
      };
      md::run_script(script, hooks);
      return outcome.record;
    };
  };
  return workload;
}

}  // namespace runnel::apps
