#include <fmt/core.h>

#include <numeric>

#include "apps/commands.hpp"
#include "blocksparse/benchmark.hpp"

namespace runnel::apps {
namespace {

using blocksparse::PerfCase;
using blocksparse::Result;

Index extent(const std::vector<int>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Index{0});
}

void row(const char* label, const std::string& value) {
  Session::say(fmt::format("{:<20}{}", label, value));
}

void print_problem(const PerfCase& perf) {
  row("M x N x K", fmt::format("{} x {} x {}, in {} x {} x {} blocks", extent(perf.m_sizes),
                               extent(perf.n_sizes), extent(perf.k_sizes), perf.m_sizes.size(),
                               perf.n_sizes.size(), perf.k_sizes.size()));
  row("device memory", "about " + format_bytes(blocksparse::device_bytes(perf)));
}

void print_result(const PerfCase& perf, const Result& result) {
  const auto& statistics = result.statistics;
  row("blocks in C", std::to_string(result.blocks_in_c));
  row("block products", fmt::format("{}, in {} stack(s)", statistics.products, statistics.stacks));
  row("flops", fmt::format("{}, {:.0f}% on the GPU", statistics.flops, 100 * device_share()));
  const auto checksum = [&](const char* label, double blocksparse::Checksums::*which) {
    row(label,
        fmt::format("{:.15e}", result.checksums.*which) +
            (perf.reference ? fmt::format(" (reference {:.15e})", *perf.reference.*which) : ""));
  };
  checksum("checksum", &blocksparse::Checksums::plain);
  checksum("position checksum", &blocksparse::Checksums::position);
  if (result.status == Status::failed)
    return row("check", fmt::format("FAILED at tolerance {:g}", perf.tolerance));
  row("check", perf.reference ? "PASSED" : "turned off by the file");
  row("time", fmt::format("{:.6f} s, the best of {} (the first took {:.6f} s)",
                          result.best_seconds(), result.seconds.size(), result.seconds.front()));
  row("rate", fmt::format("{:.1f} GFLOP/s, with the operands resident", result.gflops()));
}

Record record_of(const std::string& file, const PerfCase& perf, const Result& result) {
  Record record{"blocksparse", result.status, Rate{result.gflops(), "GFLOP/s"},
                result.best_seconds()};
  record.problem = {{"file", file},
                    {"m", extent(perf.m_sizes)},
                    {"n", extent(perf.n_sizes)},
                    {"k", extent(perf.k_sizes)},
                    {"products", result.statistics.products},
                    {"flops", result.statistics.flops},
                    {"repetitions", perf.repetitions}};
  record.answer = {{"checksum", result.checksums.plain},
                   {"position_checksum", result.checksums.position},
                   {"blocks", result.blocks_in_c}};
  return record;
}

}  // namespace

void run_blocksparse(Session& session, const std::string& file) {
  const PerfCase perf = blocksparse::parse_perf(Session::read(file));
  if (session.only_checking()) {
    Session::say("The input is valid.");
    return print_problem(perf);
  }
  Session::require_one_rank("blocksparse");
  Runtime& runtime = session.start();
  Session::say(session.placement());
  print_problem(perf);
  const Result result = blocksparse::run_benchmark(runtime, perf);
  print_result(perf, result);
  session.add(record_of(file, perf, result));
}

}  // namespace runnel::apps
