// The block-sparse multiply beside DBCSR's, on the same matrices in the same processes:
// [mpirun -n RANKS] multiply_against_dbcsr (FILE.perf | PRESET:MOLECULES)...
#include <fmt/core.h>

#include <cmath>
#include <iostream>
#include <set>

#include "benchmarks/dbcsr_matrix.hpp"
#include "runnel/blocksparse.hpp"
#include "runnel/blocksparse/benchmark/generator.hpp"
#include "runnel/blocksparse/benchmark/presets.hpp"
#include "runnel/support/stopwatch.hpp"

using namespace runnel;
using namespace runnel::blocksparse;
using namespace runnel::blocksparse::internal;

namespace {

constexpr int repetitions = 4;

Problem problem_named(const ProcessGrid& grid, const std::string& name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos) {
    return generate_problem(grid, parse_perf(TextFile::from_text(name, read_file(name))));
  }
  const Preset preset = find_preset(name.substr(0, colon), std::stol(name.substr(colon + 1)));
  const BlockMatrix h = upload(grid.runtime(), hamiltonian_part(grid, preset));
  const std::vector<int> sizes = preset.block_sizes();
  const HostBlockMatrix none = zero_matrix(sizes, sizes, Symmetry::none, h.distribution());
  Problem problem{h, h, upload(grid.runtime(), none), {}};
  problem.options.filter_eps = Preset::usual_filter_eps;
  return problem;
}

struct WholeProblem {
  HostBlockMatrix a;
  HostBlockMatrix b;
  HostBlockMatrix c;
  MultiplyOptions options;
};

/// Each rank makes all of it, so that DBCSR's distribution need not be Runnel's.
WholeProblem whole_problem(Runtime& runtime, const std::string& name) {
  const Problem problem = problem_named(ProcessGrid(runtime, MPI_COMM_SELF), name);
  return {download(runtime, problem.a), download(runtime, problem.b), download(runtime, problem.c),
          problem.options};
}

struct PeerResult {
  std::string layout;
  double seconds = INFINITY;
  double checksum = 0;
  int blocks = 0;
};

PeerResult time_dbcsr(const ProcessGrid& ranks, const WholeProblem& problem, int p,
                      DbcsrDistribution distribution) {
  const int q = ranks.ranks() / p;
  const DbcsrGrid grid(p, q, distribution);
  const DbcsrMatrix a(grid, problem.a);
  const DbcsrMatrix b(grid, problem.b);
  PeerResult result{fmt::format(
      "{} x {}, {}", p, q, distribution == DbcsrDistribution::cyclic ? "cyclic" : "in ranges")};
  for (int repetition = 1; repetition <= repetitions; ++repetition) {
    DbcsrMatrix c(grid, problem.c);
    MPI_Barrier(grid.communicator());
    const Stopwatch clock;
    c.multiply(a, b, problem.options);
    result.seconds = std::min(result.seconds, ranks.reduce(clock.seconds(), Reduction::max));
    if (repetition < repetitions) continue;
    result.checksum = c.checksums().plain;
    result.blocks = c.blocks();
  }
  return result;
}

/// DBCSR gets the best of both distributions, on Runnel's grid and on its transpose.
PeerResult best_of_dbcsr(const ProcessGrid& grid, const std::string& name) {
  const WholeProblem problem = whole_problem(grid.runtime(), name);
  if (grid.ranks() == 1) return time_dbcsr(grid, problem, 1, DbcsrDistribution::cyclic);
  PeerResult best;
  for (const int p : std::set{grid.p(), grid.q()}) {
    for (const auto distribution : {DbcsrDistribution::cyclic, DbcsrDistribution::ranges}) {
      const PeerResult result = time_dbcsr(grid, problem, p, distribution);
      if (result.seconds < best.seconds) best = result;
    }
  }
  return best;
}

void compare(const ProcessGrid& grid, const std::string& name) {
  const PeerResult peer = best_of_dbcsr(grid, name);
  Problem problem = problem_named(grid, name);
  problem.options.dense = Dense::never;
  const auto same_as_peer = [&](const BlockMatrix& c) {
    const Index blocks = total_blocks(grid, c);
    const double checksum = checksums(grid, c).plain;
    if (blocks == peer.blocks && std::abs(checksum / peer.checksum - 1) < 1e-10) {
      return Status::passed;
    }
    throw WrongAnswer(fmt::format("{}: {} blocks with checksum {}, but DBCSR has {} with {}", name,
                                  blocks, checksum, peer.blocks, peer.checksum));
  };
  const Result resident = time_multiply(grid, problem, {repetitions, false}, same_as_peer);
  const double copied =
      time_multiply(grid, problem, {repetitions, true}, same_as_peer).best_seconds();
  const double percent_full = 100 * occupancy(grid, resident.c);
  if (grid.rank() != 0) return;
  fmt::print(
      "{}: DBCSR {:.1f} ms on {}; resident {:.2f} ms on {} x {} ({:.0f} GFLOP/s, {:.2f}x); "
      "host to host {:.1f} ms ({:.2f}x); C {:.1f}% full\n",
      name, 1e3 * peer.seconds, peer.layout, 1e3 * resident.best_seconds(), grid.p(), grid.q(),
      resident.gflops(), peer.seconds / resident.best_seconds(), 1e3 * copied,
      peer.seconds / copied, percent_full);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime);
  int no_output = 0;
  c_dbcsr_init_lib(MPI_COMM_WORLD, &no_output);
  for (int i = 1; i < argc; ++i) compare(grid, argv[i]);
  c_dbcsr_finalize_lib();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
