// The block-sparse multiply beside one GEMM of the vendor's BLAS, at every occupancy:
// multiply_against_dense N BLOCK_SIZE...
#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "benchmarks/uniform_problem.hpp"
#include "blocksparse/verification.hpp"
#include "runnel/runnel.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

using namespace runnel;
using namespace runnel::blocksparse;

constexpr int repetitions = 3;

void randomize(DeviceContext& device, MatrixView<double> matrix) {
  device.for_each(
      "randomize", static_cast<Index>(matrix.size()),
      KOKKOS_LAMBDA(Index i) { matrix.data()[i] = centred_noise(i) + 0.5; });
}

void gemm(DeviceContext& device, Op op_b, MatrixView<const double> a, MatrixView<const double> b,
          MatrixView<double> c) {
  device.gemm(Op::none, op_b, 1, a, b, 0, c);
}

/// The faster of its two forms.
double time_gemm(Runtime& runtime, Index n) {
  auto lane = runtime.device_lane("peer");
  const auto a = runtime.matrix<double>("A", n, n);
  const auto b = runtime.matrix<double>("B", n, n);
  const auto c = runtime.matrix<double>("C", n, n);
  for (const auto& operand : {a, b}) lane.submit("randomize", randomize, out(operand));
  runtime.wait(b);
  double best = INFINITY;
  for (int repetition = 0; repetition < 2 * repetitions; ++repetition) {
    const Stopwatch clock;
    lane.submit("gemm", gemm, static_cast<Op>(repetition % 2), in(a), in(b), out(c));
    runtime.wait(c);
    best = std::min(best, clock.seconds());
  }
  return best;
}

void compare(const ProcessGrid& grid, int n, int size) {
  const int blocks = ceil_div(n, size);
  const double dense = time_gemm(grid.runtime(), Index{blocks} * size);
  fmt::print("N = {}, blocks of {}: GEMM {:.1f} ms; times that, by occupancy (* if dense):",
             blocks * size, size, 1e3 * dense);
  for (const double occupancy : {0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 1.0}) {
    const Problem problem = uniform_problem(grid, blocks, size, occupancy);
    const Result result =
        time_multiply(grid, problem, {repetitions}, [](const auto&) { return Status::unchecked; });
    if (vector_test(grid, problem, result.c) > 1) throw WrongAnswer("the product is wrong");
    fmt::print(" {:g}: {:.2f}{}", occupancy, result.best_seconds() / dense,
               result.totals.statistics.dense_gemms > 0 ? "*" : "");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

int main(int argc, char** argv) try {
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime, 1, 1);
  for (int i = 2; i < argc; ++i) compare(grid, std::stoi(argv[1]), std::stoi(argv[i]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
