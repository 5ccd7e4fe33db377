// The block-sparse multiply beside DBCSR's, on the same matrices in one process:
// multiply_against_dbcsr (FILE.perf | PRESET:MOLECULES)...
#include <fmt/core.h>

#include <cmath>
#include <iostream>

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
  Problem problem{
      h, h, upload(grid.runtime(), zero_matrix(preset.block_sizes(), preset.block_sizes())), {}};
  problem.options.filter_eps = Preset::usual_filter_eps;
  return problem;
}

struct PeerResult {
  double seconds = INFINITY;
  double checksum = 0;
  int blocks = 0;
};

PeerResult time_dbcsr(Runtime& runtime, const Problem& problem) {
  const DbcsrMatrix a(download(runtime, problem.a));
  const DbcsrMatrix b(download(runtime, problem.b));
  const HostBlockMatrix old_c = download(runtime, problem.c);
  PeerResult result;
  for (int repetition = 1; repetition <= repetitions; ++repetition) {
    DbcsrMatrix c(old_c);
    const Stopwatch clock;
    c.multiply(a, b, problem.options);
    result.seconds = std::min(result.seconds, clock.seconds());
    if (repetition == repetitions) result = {result.seconds, c.checksum(), c.blocks()};
  }
  return result;
}

void compare(const ProcessGrid& grid, const std::string& name) {
  Problem problem = problem_named(grid, name);
  problem.options.dense = Dense::never;
  const PeerResult peer = time_dbcsr(grid.runtime(), problem);
  const auto same_as_peer = [&](const BlockMatrix& c) {
    if (c.blocks() == peer.blocks &&
        std::abs(checksums(grid, c).plain / peer.checksum - 1) < 1e-10) {
      return Status::passed;
    }
    throw WrongAnswer(fmt::format("{}: {} blocks with checksum {}, but DBCSR has {} with {}", name,
                                  c.blocks(), checksums(grid, c).plain, peer.blocks,
                                  peer.checksum));
  };
  const Result resident = time_multiply(grid, problem, {repetitions, false}, same_as_peer);
  const double copied =
      time_multiply(grid, problem, {repetitions, true}, same_as_peer).best_seconds();
  fmt::print(
      "{}: DBCSR {:.1f} ms; resident {:.2f} ms ({:.0f} GFLOP/s, {:.2f}x); host to host {:.1f} ms "
      "({:.2f}x); C {:.1f}% full\n",
      name, 1e3 * peer.seconds, 1e3 * resident.best_seconds(), resident.gflops(),
      peer.seconds / resident.best_seconds(), 1e3 * copied, peer.seconds / copied,
      100 * occupancy(grid, resident.c));
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime, 1, 1);
  int no_output = 0;
  c_dbcsr_init_lib(MPI_COMM_WORLD, &no_output);
  for (int i = 1; i < argc; ++i) compare(grid, argv[i]);
  c_dbcsr_finalize_lib();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
