#include "apps/blocksparse/record.hpp"

#include <cmath>

namespace runnel::apps {
namespace {

using namespace blocksparse;
using namespace blocksparse::internal;

Fingerprint fingerprint_of(const Checksums& sums, const BlocksparseInput& input, double elements) {
  constexpr double rounding = 1e-12;
  // A block or product on the filter's edge may be kept on one machine, and dropped on another.
  const double filtered = 10 * input.options.filter_eps;
  const double heaviest_weight = std::log(static_cast<double>(extent_of(input.m_sizes)) *
                                          static_cast<double>(extent_of(input.n_sizes)));
  const double most_magnitudes = std::sqrt(elements * sums.plain);
  return {{"checksum", sums.plain, 10 * rounding * sums.plain + filtered},
          {"position_checksum", sums.position,
           heaviest_weight * (rounding * most_magnitudes + filtered)}};
}

}  // namespace

Json to_json(const TimeSplit& split) {
  return {{"pattern", split.pattern},
          {"kernels", split.kernels},
          {"copies", split.copies},
          {"messages", split.messages},
          {"host", split.host}};
}

double stored_bytes(const ProcessGrid& grid, const BlockMatrix& matrix) {
  return sizeof(double) * grid.reduce(static_cast<double>(matrix.values.size()), Reduction::sum);
}

Record multiply_record(const ProcessGrid& grid, const BlocksparseInput& input,
                       const Problem& problem, const Timing& timing, const Result& result,
                       const Checksums& sums) {
  Record record("blocksparse", result.status);
  record.set_rate({result.gflops(), "GFLOP/s"});
  record["seconds"] = result.best_seconds();
  record["problem"] = {{"repetitions", timing.repetitions}, {"host_to_host", timing.host_to_host}};
  record["answer"] = {{"checksum", sums.plain}, {"position_checksum", sums.position}};
  describe_result(grid, input, result.totals, result.c, record);
  Json& profile = record["profile"];
  profile["per_step"] = per_step(result.costs, 1);
  if (result.split) profile["seconds"] = to_json(*result.split);
  profile["operand_bytes"] = {{"a", stored_bytes(grid, problem.a)},
                              {"b", stored_bytes(grid, problem.b)}};
  profile["operand_blocks"] = {{"a", total_blocks(grid, problem.a)},
                               {"b", total_blocks(grid, problem.b)}};

  double bytes = stored_bytes(grid, result.c);
  record.set_fingerprint(fingerprint_of(sums, input, bytes / sizeof(double)));
  for (const BlockMatrix* operand : {&problem.a, &problem.b, &problem.c})
    bytes += stored_bytes(grid, *operand);
  record.set_work({static_cast<double>(result.totals.statistics.flops), bytes});
  return record;
}

void describe_result(const ProcessGrid& grid, const BlocksparseInput& input, const Totals& totals,
                     const BlockMatrix& result, Record& record) {
  const Statistics& statistics = totals.statistics;
  record["problem"].update(input.source);
  record["problem"].update({{"m", extent_of(input.m_sizes)},
                            {"n", extent_of(input.n_sizes)},
                            {"k", extent_of(input.k_sizes)},
                            {"filter_eps", input.options.filter_eps},
                            {"p", grid.p()},
                            {"q", grid.q()}});
  // The count of flops tells apart two files of one shape, unless a filter lets rounding change it.
  if (input.options.filter_eps == 0) record["problem"]["flops"] = statistics.flops;
  std::vector<std::string> tuning;
  if (input.options.dense == Dense::always) tuning.emplace_back("--dense=on");
  if (input.options.dense == Dense::never) tuning.emplace_back("--dense=off");
  if (!input.options.matrix_instructions) tuning.emplace_back("--no-matrix-instructions");
  record["run"]["tuning"] = tuning;
  record["run"]["distribution"] = input.distribution;
  record["answer"].update(
      {{"blocks", total_blocks(grid, result)}, {"occupancy", occupancy(grid, result)}});
  record["profile"] = {{"stacks", statistics.stacks},
                       {"products", statistics.products},
                       {"dense_gemms", statistics.dense_gemms},
                       {"messages", totals.messages.messages},
                       {"message_bytes", totals.messages.bytes}};
}

}  // namespace runnel::apps
