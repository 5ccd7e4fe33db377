#include "runnel/hpl/benchmark/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/backends/build_info.hpp"
#include "runnel/backends/emulation.hpp"
#include "runnel/hpl/benchmark/random_system.hpp"
#include "runnel/support/files/text.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::hpl::internal {
namespace {

bool fits(const Problem& problem, const Budget& budget, bool resident) {
  const MemoryPlan plan = plan_memory(problem, budget.device_bytes, budget.all_on_host);
  const double on_host = plan.host_bytes + (build::has_gpu ? 0 : plan.device_bytes);
  return problem.n == 0 || (plan.device_bytes <= budget.device_bytes &&
                            on_host <= budget.host_bytes && !(resident && plan.offloads));
}

// A GPU loads each kernel at its first launch, which would count against the first test. A system
// of a few steps launches nearly the same ones.
template <class Real>
void warm_up(const ProcessGrid& grid, Index n, Index block_size, const Settings& settings) {
  if (!build::has_gpu || n < 1000) return;
  LuOptions options = settings.lu;
  options.on_progress = nullptr;
  const Index width = widest_step({n, block_size, grid.p(), grid.q()}, true);
  const RandomSystem system(grid, std::min(n, 3 * width * std::max(grid.p(), grid.q())),
                            settings.matrix);
  Lu<Real> lu(grid, static_cast<Index>(system.b().size()), block_size, options);
  system.generate(lu, block_size);
  solve(grid, lu, system.b(), true);
}

/// HPL-MxP's rules allow 50 iterations. It stops well within any usual threshold.
Aim aim_of(const Settings& settings) {
  if (!settings.is_mxp()) return {};
  return {is_checked(settings.threshold) ? smaller(settings.threshold / 2, 1.0) : 1, 50};
}

/// Adds its time to the result.
template <class Real>
Values timed_solve(const ProcessGrid& grid, const RandomSystem& system, Index block_size,
                   const Settings& settings, Result& result) {
  const auto n = static_cast<Index>(system.b().size());
  warm_up<Real>(grid, n, block_size, settings);
  Lu<Real> lu(grid, n, block_size, settings.lu);
  system.generate(lu, block_size);
  grid.runtime().drain();
  result.offloaded =
      grid.reduce(lu.offloads() ? 1 : 0, Reduction::max) > 0;  // The ranks start together.

  const Costs costs_before = grid.runtime().costs();
  const Stopwatch clock;
  Values x;
  if constexpr (std::is_same_v<Real, double>) {
    x = solve(grid, lu, system.b(), true);
  } else {
    result.refinement.emplace();
    try {
      x = solve(grid, lu, system.b(), true);
      const Stopwatch refining;
      result.refinement = refine({[&](const Values& v) { return system.times(v); },
                                  [&](const Values& v) { return solve(grid, lu, v, false); },
                                  [&](const Values& v) { return system.scaled_residual(v); }},
                                 system.b(), x, aim_of(settings));
      result.refinement_seconds = refining.seconds();
    } catch (const SingularMatrix&) {
      x.assign(n, std::nan(""));  // It need not be singular in double precision.
    }
  }
  const double seconds = clock.seconds();
  if (settings.on_timed) settings.on_timed(seconds);
  const Costs costs = grid.runtime().costs().since(costs_before);
  result.exposure = exposure_of(grid.runtime().timeline(seconds));
  result.seconds += grid.reduce(seconds, Reduction::max);
  result.costs = grid.most_of(costs);
  result.steps = lu.steps();
  const double flops = flops_of(n);
  result.gflops = flops / result.seconds * 1e-9;
  // Each process row repeats the TRSM, so the CPUs can do more flops than the rate counts.
  const double host_flops = smaller(grid.reduce(lu.host_flops(), Reduction::sum), flops);
  result.cpu_share = n > 0 ? host_flops / flops : 0;
  return x;
}

}  // namespace

Settings mxp_settings(MatrixForm matrix, Method method) {
  Settings settings;
  settings.precision = Precision::mixed;
  settings.matrix = matrix;
  settings.lu.method = method;
  return settings;
}

Method fastest_mxp_method(const ProcessGrid& grid) {
  const bool fp16 =
      grid.runtime().options().kernels == Kernels::tuned && backend::has_fp16_matrix_units();
  return grid.reduce(fp16 ? 1 : 0, Reduction::min) > 0 ? Method::no_pivoting_fp16
                                                       : Method::no_pivoting;
}

Index default_block_size(Index n, int ranks) {
  if (!build::has_gpu) return 256;
  return n < 12'000 ? 512 : n < 24'000 || ranks > 1 ? 1024 : 2048;
}

Problem problem_of(Index n, Index block_size, Grid grid, Method method) {
  Problem problem{n, block_size, static_cast<int>(grid.p), static_cast<int>(grid.q)};
  problem.method = method;
  if (method != Method::partial_pivoting) problem.element_bytes = sizeof(float);
  return problem;
}

Index largest_size(Problem problem, const Budget& budget, bool resident) {
  Range open{0, std::numeric_limits<int>::max()};
  while (open.size() > 1) {
    problem.n = open.begin + open.size() / 2;
    (fits(problem, budget, resident) ? open.begin : open.end) = problem.n;
  }
  const Index n = open.begin;
  return n < problem.block_size ? n : n / problem.block_size * problem.block_size;
}

void require_memory(const Problem& problem, const Budget& budget) {
  if (fits(problem, budget, false)) return;
  const MemoryPlan plan = plan_memory(problem, budget.device_bytes, budget.all_on_host);
  throw EnvironmentError(fmt::format(
      "N = {} with NB = {} on {} x {} ranks needs {} on each one's device and {} on its host, "
      "where {} and {} are "
      "available; N = {} would fit",
      problem.n, problem.block_size, problem.p, problem.q, format_bytes(plan.device_bytes),
      format_bytes(plan.host_bytes), format_bytes(budget.device_bytes),
      format_bytes(budget.host_bytes), largest_size(problem, budget, false)));
}

Result run_benchmark(const ProcessGrid& grid, Index n, Index block_size, const Settings& settings) {
  const RandomSystem system(grid, n, settings.matrix);
  Result result;
  const backend::Fp64Emulation emulation(settings.precision == Precision::emulated);
  if (settings.precision == Precision::mixed || settings.precision == Precision::mixed_tf32) {
    Settings mixed = settings;
    if (settings.precision == Precision::mixed_tf32) mixed.lu.rounding = Rounding::tf32;
    result.solution = timed_solve<float>(grid, system, block_size, mixed, result);
  }
  if (!result.refinement || !(result.refinement->converged || settings.is_mxp()))
    result.solution = timed_solve<double>(grid, system, block_size, settings, result);

  if (is_checked(settings.threshold)) {
    result.residual = system.scaled_residual(result.solution);
    result.status = judge(*result.residual, settings.threshold);
  }
  return result;
}

}  // namespace runnel::hpl::internal
