// The three kinds of input of `runnel blocksparse`, behind one face.
#pragma once

#include "apps/cli/commands.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/io/perf_file.hpp"

namespace runnel::apps {

/// Read and validated, with nothing on the device yet.
struct BlocksparseInput {
  Json source = Json::object();  ///< For the record.
  std::vector<int> m_sizes;
  std::vector<int> n_sizes;
  std::vector<int> k_sizes;
  blocksparse::internal::Footprint footprint;
  blocksparse::MultiplyOptions options;
  Index repetitions = 1;
  std::optional<blocksparse::internal::PerfCase> perf;
  std::optional<Index> occupied_states;
  /// Gives this rank's A, B and C. Collective.
  std::function<blocksparse::internal::Problem(const ProcessGrid&)> load;
};

BlocksparseInput read_blocksparse_input(const BlocksparseArguments& arguments);

/// Loads the operands, with options that keep to the free memory. Collective.
blocksparse::internal::Problem load_problem(const ProcessGrid& grid, const BlocksparseInput& input,
                                            const FreeMemory& free);

}  // namespace runnel::apps
