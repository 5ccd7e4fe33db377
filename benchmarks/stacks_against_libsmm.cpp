// The stack kernels alone, beside DBCSR's libsmm_acc, on cubes of 5, 13, 23 and 32.
//
// Runnel's time is that of the stack tasks in a multiply of matrices 10% full. libsmm_acc gets
// stacks of 480,000 products of two kinds: random blocks, as its own benchmark makes them, and that
// multiply's products in Runnel's order.
#include <acc_libsmm.h>
#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <random>

#include "benchmarks/square_case.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/runnel.hpp"
#include "runnel/support/stopwatch.hpp"

// dbcsr.h cannot be included beside acc_libsmm.h.
extern "C" void c_dbcsr_init_lib_internal(MPI_Fint* communicator, int* output_unit);
extern "C" void c_dbcsr_finalize_lib();

using namespace runnel;
using namespace runnel::blocksparse;
using namespace runnel::blocksparse::internal;

namespace {

constexpr Index stack_size = 480'000;
constexpr int repetitions = 4;

/// The blocks of A, B and C in one product.
using Triple = std::array<int, 3>;

std::vector<Triple> random_stack() {
  std::mt19937 random(1);
  std::uniform_int_distribution block(0, 9'999);
  std::vector<Triple> stack(stack_size);
  for (int i = 0; i < stack_size; ++i) stack[i] = {block(random), block(random), i / 16};
  return stack;
}

/// Bands of 32 rows, column after column.
std::vector<Triple> banded_stack(const HostBlockMatrix& a, const HostBlockMatrix& b) {
  std::map<std::array<Index, 3>, std::vector<Triple>> by_block_of_c;
  for (Index row = 0, count = 0; count < stack_size || row % 32 != 0; ++row) {
    for (auto left = static_cast<int>(a.row_starts[row]); left < a.row_starts[row + 1]; ++left) {
      const int k = a.columns[left];
      for (auto right = static_cast<int>(b.row_starts[k]); right < b.row_starts[k + 1];
           ++right, ++count) {
        by_block_of_c[{row / 32, b.columns[right], row}].push_back({left, right, 0});
      }
    }
  }
  std::vector<Triple> stack;
  int block = 0;
  for (const auto& entry : by_block_of_c) {
    for (const Triple& product : entry.second) stack.push_back({product[0], product[1], block});
    ++block;
  }
  stack.resize(stack_size);
  return stack;
}

void run_libsmm(DeviceContext& device, int size, bool first_call, VectorView<const Triple> stack,
                VectorView<const double> a, VectorView<const double> b, VectorView<double> c) {
  constexpr int largest_kernel = 80;
  // Its first call compiles and tests the kernel, with copies that only the default stream waits
  // for.
  void* stream = first_call ? nullptr : device.native_stream<void*>();
  const int status =
      libsmm_acc_process(nullptr, reinterpret_cast<const int*>(stack.data()),
                         first_call ? 1 : stack_size, dbcsr_type_real_8, a.data(), b.data(),
                         c.data(), size, size, size, largest_kernel, 1, &stream, &stream);
  if (status != 0) throw EnvironmentError("libsmm_acc gave status " + std::to_string(status));
}

double libsmm_gflops(Runtime& runtime, const Problem& problem, int size,
                     std::vector<Triple> stack) {
  auto lane = runtime.device_lane("peer");
  const auto c = runtime.vector<double>("C", Index{stack.back()[2] + 1} * size * size);
  lane.fill(c, 0);
  for (Triple& product : stack) {
    for (int& block : product) block = block * size * size + 1;
  }
  const auto on_device = runtime.vector_from("stack", stack, lane);
  double best = 0;
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    constexpr int launches = 20;
    const Stopwatch clock;
    for (int launch = 0; launch < launches; ++launch) {
      lane.submit("libsmm_acc", run_libsmm, size, repetition == 0, in(on_device),
                  in(problem.a.values), in(problem.b.values), inout(c));
    }
    runtime.wait(c);
    if (repetition == 0) continue;
    best = std::max(best, 2e-9 * size * size * size * stack_size * launches / clock.seconds());
  }
  return best;
}

double runnel_gflops(const ProcessGrid& grid, Problem problem, bool matrix_instructions) {
  problem.options.dense = Dense::never;
  problem.options.matrix_instructions = matrix_instructions;
  double best = 0;
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    const Stopwatch clock;
    const MultiplyResult result = multiply(grid, problem.a, problem.b, problem.c, problem.options);
    grid.runtime().wait(result.c.values);
    double seconds = 0;
    for (const TaskSpan& span : grid.runtime().timeline(clock.seconds())) {
      if (span.name == "stack") seconds += span.end - span.begin;
    }
    if (vector_test(grid, problem, result.c) > 1) throw WrongAnswer("the product is wrong");
    best = std::max(best, 1e-9 * static_cast<double>(result.statistics.flops) / seconds);
  }
  return best;
}

}  // namespace

int main() try {
  const Job job;
  RuntimeOptions options;
  options.one_lane = true;
  options.keep_timeline = true;
  Runtime runtime(options);
  const ProcessGrid grid(runtime, 1, 1);
  int no_output = 0;
  MPI_Fint world = MPI_Comm_c2f(MPI_COMM_WORLD);
  c_dbcsr_init_lib_internal(&world, &no_output);
  for (const auto& [size, blocks] : {std::pair{5, 2300}, {13, 1770}, {23, 1000}, {32, 720}}) {
    const Problem problem = generate_problem(grid, square_case(std::vector(blocks, size), 0.1));
    const double random = libsmm_gflops(runtime, problem, size, random_stack());
    const double banded =
        libsmm_gflops(runtime, problem, size,
                      banded_stack(download(runtime, problem.a), download(runtime, problem.b)));
    const double peer = std::max(random, banded);
    const double with_unit = runnel_gflops(grid, problem, true);
    const double without = runnel_gflops(grid, problem, false);
    fmt::print(
        "cubes of {}, GFLOP/s: libsmm_acc {:.0f} random, {:.0f} banded; Runnel {:.0f} ({:.2f}x), "
        "without matrix instructions {:.0f} ({:.2f}x)\n",
        size, random, banded, with_unit, with_unit / peer, without, without / peer);
  }
  c_dbcsr_finalize_lib();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
