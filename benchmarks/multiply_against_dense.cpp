// The block-sparse multiply beside one GEMM of the vendor's BLAS, at every occupancy:
// multiply_against_dense N BLOCK_SIZE OCCUPANCY...
#include <fmt/core.h>

#include <iostream>

#include "benchmarks/median.hpp"
#include "benchmarks/uniform_problem.hpp"
#include "blocksparse/verification.hpp"
#include "runnel/runnel.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

using namespace runnel;
using namespace runnel::blocksparse;

// Medians of runs in a row, since the first few beat the card's power limit.
constexpr int repetitions = 5;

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
  const auto time_form = [&](Op op_b) {
    std::vector<double> seconds;
    for (int repetition = 0; repetition < repetitions; ++repetition) {
      const Stopwatch clock;
      lane.submit("gemm", gemm, op_b, in(a), in(b), out(c));
      runtime.wait(c);
      seconds.push_back(clock.seconds());
    }
    return median(seconds);
  };
  return std::min(time_form(Op::none), time_form(Op::transpose));
}

void compare(const ProcessGrid& grid, int n, int size, const std::vector<double>& occupancies) {
  const int blocks = ceil_div(n, size);
  const double dense = time_gemm(grid.runtime(), Index{blocks} * size);
  fmt::print("N = {}, blocks of {}: GEMM {:.1f} ms; times that, by occupancy (* if dense):",
             blocks * size, size, 1e3 * dense);
  for (const double occupancy : occupancies) {
    const Problem problem = uniform_problem(grid, blocks, size, occupancy);
    const Result result =
        time_multiply(grid, problem, {repetitions}, [](const auto&) { return Status::unchecked; });
    if (vector_test(grid, problem, result.c) > 1) throw WrongAnswer("the product is wrong");
    fmt::print(" {:g}: {:.2f}{}", occupancy, median(result.seconds) / dense,
               result.totals.statistics.dense_gemms > 0 ? "*" : "");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

int main(int argc, char** argv) try {
  if (argc < 4) throw InputError("usage: multiply_against_dense N BLOCK_SIZE OCCUPANCY...");
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime, 1, 1);
  std::vector<double> occupancies;
  for (int i = 3; i < argc; ++i) occupancies.push_back(std::stod(argv[i]));
  compare(grid, std::stoi(argv[1]), std::stoi(argv[2]), occupancies);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
