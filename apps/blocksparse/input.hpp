// One type for the three inputs of `runnel blocksparse`: .perf files, presets and Matrix Market.
#pragma once

#include "apps/cli/commands.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/io/perf_file.hpp"

namespace runnel::apps {

using MultiplyProblem = blocksparse::internal::Problem;
using MultiplyResult = blocksparse::internal::Result;

/// An input that has been read and checked. Nothing is on the device until `load` is called.
struct BlocksparseInput {
  Json source = Json::object();  ///< These keys name the input in the record's `problem`.
  std::vector<int> m_sizes;
  std::vector<int> n_sizes;
  std::vector<int> k_sizes;
  blocksparse::internal::Footprint footprint;
  blocksparse::MultiplyOptions options;
  Index repetitions = 1;
  std::optional<blocksparse::internal::PerfCase> perf;
  std::optional<Index> occupied_states;
  /// Makes this rank's parts of A, B and C. Every rank of the grid must call it.
  std::function<MultiplyProblem(const ProcessGrid&)> load;
  std::string distribution = "cyclic";
};

BlocksparseInput read_blocksparse_input(const BlocksparseArguments& arguments);

/// Every rank must call this. It loads the operands, with options that keep to the free memory.
MultiplyProblem load_problem(const ProcessGrid& grid, const BlocksparseInput& input,
                             const FreeMemory& free);

}  // namespace runnel::apps
