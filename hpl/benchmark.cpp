#include "hpl/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/build_info.hpp"
#include "hpl/lu.hpp"
#include "hpl/random_system.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace runnel::hpl {
namespace {

/// For the BLAS's workspaces and for kernels that are loaded on first use.
constexpr double library_bytes = build::has_gpu ? 768 << 20 : 0;

// A GPU loads each kernel at its first launch, which would count against the first test. Solving
// the system's last few blocks launches nearly the same ones.
void warm_up(Runtime& runtime, Index n, Index block_size) {
  if (!build::has_gpu || runtime.options().kernels != Kernels::tuned) return;
  Solver solver(runtime, std::min(n, 3 * block_size), block_size);
  generate_system(runtime, solver.equations());
  solver.solve();
  runtime.drain();
}

}  // namespace

Index default_block_size(Index n) {
  if (!build::has_gpu) return 192;
  return n < 24'000 ? 512 : n < 32'000 ? 1024 : 2048;
}

double device_bytes(Index n, Index block_size) {
  return Solver::device_bytes(n, block_size) + library_bytes;
}

Index largest_fitting_size(double free_bytes, Index block_size) {
  auto n = static_cast<Index>(std::sqrt(free_bytes / sizeof(double)));
  while (n > 0 && device_bytes(n, block_size) > free_bytes) --n;
  return n < block_size ? n : n / block_size * block_size;
}

void require_memory(Runtime& runtime, Index n, Index block_size) {
  const auto free = static_cast<double>(runtime.free_device_bytes());
  if (device_bytes(n, block_size) <= free) return;
  throw EnvironmentError(
      fmt::format("N = {} with NB = {} needs {} of device memory, and {} is free; N = {} would fit",
                  n, block_size, format_bytes(device_bytes(n, block_size)), format_bytes(free),
                  largest_fitting_size(free, block_size)));
}

Result run_benchmark(Runtime& runtime, Index n, Index block_size, double threshold) {
  warm_up(runtime, n, block_size);
  Solver solver(runtime, n, block_size);
  generate_system(runtime, solver.equations());
  runtime.drain();

  const Stopwatch clock;
  solver.solve();
  runtime.drain();
  Result result;
  result.seconds = clock.seconds();
  const auto order = static_cast<double>(n);
  result.gflops = (2.0 / 3 * order + 1.5) * order * order / result.seconds * 1e-9;

  if (threshold >= 0) {
    result.residual = scaled_residual(runtime, solver.solution());
    result.status = judge(*result.residual, threshold);
  }
  return result;
}

}  // namespace runnel::hpl
