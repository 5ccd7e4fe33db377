#include "runnel/blocksparse/benchmark/benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/matrix/measures.hpp"
#include "runnel/blocksparse/phases.hpp"
#include "runnel/core/trace/exposure.hpp"
#include "runnel/support/hash.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::blocksparse::internal {

double Result::best_seconds() const { return *std::min_element(seconds.begin(), seconds.end()); }

double Result::gflops() const {
  return static_cast<double>(totals.statistics.flops) / best_seconds() * 1e-9;
}

TimeSplit split_of_last(const ProcessGrid& grid, double seconds) {
  std::vector<double> parts = runnel::internal::exposed_seconds(
      grid.runtime().timeline_so_far(seconds), {phase::kernels, phase::pattern, phase::copies});
  parts.push_back(std::max(seconds - std::accumulate(parts.begin(), parts.end(), 0.0), 0.0));
  parts = grid.reduce(parts, Reduction::sum);
  for (double& part : parts) part /= grid.ranks();
  return {parts[0], parts[1], parts[2], parts[3], parts[4]};
}

Result time_multiply(const ProcessGrid& grid, const Problem& problem, const Timing& timing,
                     const std::function<Status(const BlockMatrix&)>& check) {
  Runtime& runtime = grid.runtime();
  std::vector<PinnedBlockMatrix> at_home;
  if (timing.host_to_host) {
    for (const BlockMatrix* operand : {&problem.a, &problem.b, &problem.c}) {
      runtime.wait(at_home.emplace_back(to_host(runtime, *operand)).values);
    }
  }

  Result result;
  for (Index repetition = 0; repetition < timing.repetitions && result.status != Status::failed;
       ++repetition) {
    result.c = {};  // Its memory serves the next.
    grid.reduce(0, Reduction::sum);
    const CommStatistics messages_before = grid.messages();
    const Costs costs_before = runtime.costs();
    const Stopwatch clock;
    MultiplyResult product;
    PinnedBlockMatrix brought_home;
    if (timing.host_to_host) {
      product = multiply(grid, to_device(runtime, at_home[0]), to_device(runtime, at_home[1]),
                         to_device(runtime, at_home[2]), problem.options);
      brought_home = to_host(runtime, product.c);
    } else {
      product = multiply(grid, problem.a, problem.b, problem.c, problem.options);
    }
    runtime.wait(product.c.values);  // Also for the copy that reads them.
    const double seconds = clock.seconds();
    const CommStatistics messages = grid.messages().since(messages_before);
    const Costs costs = runtime.costs().since(costs_before);
    std::optional<TimeSplit> split;
    if (runtime.options().keep_timeline) split = split_of_last(grid, seconds);

    result.costs = grid.most_of(costs);
    result.seconds.push_back(grid.reduce(seconds, Reduction::max));
    if (result.seconds.back() == result.best_seconds()) result.split = split;
    result.totals = totals_over(grid, product.statistics, messages);
    if (timing.host_to_host) product.c = {};  // The check is of what arrived.
    result.c = timing.host_to_host ? to_device(runtime, brought_home) : product.c;
    result.status = check(result.c);
  }
  return result;
}

Result time_reused_plan(const ProcessGrid& grid, Problem problem, const Timing& timing,
                        const std::function<Status(const BlockMatrix&)>& check) {
  MultiplyPlan plan;
  problem.options.plan = &plan;
  grid.runtime().wait(multiply(grid, problem.a, problem.b, problem.c, problem.options).c.values);
  Result result = time_multiply(grid, problem, timing, check);
  result.c = {};
  return result;
}

double vector_test(const ProcessGrid& grid, const Problem& problem, const BlockMatrix& result) {
  const MultiplyOptions& options = problem.options;
  const BlockMatrix a = options.op_a == Op::none ? problem.a : transposed(grid, problem.a);
  const BlockMatrix b = options.op_b == Op::none ? problem.b : transposed(grid, problem.b);
  const auto right_side = [&](const std::vector<double>& x, Elements elements) {
    const auto factor = [&](double value) {
      return elements == Elements::magnitudes ? std::abs(value) : value;
    };
    std::vector<double> y = times(grid, a, times(grid, b, x, elements), elements);
    const std::vector<double> old = times(grid, problem.c, x, elements);
    for (std::size_t i = 0; i < y.size(); ++i) {
      y[i] = factor(options.alpha) * y[i] + (options.beta != 0 ? factor(options.beta) * old[i] : 0);
    }
    return y;
  };
  std::vector<double> signs(extent_of(result.column_blocking.host_sizes));
  for (std::size_t j = 0; j < signs.size(); ++j) signs[j] = centred_noise(j) < 0 ? -1 : 1;
  const std::vector<double> found = times(grid, result, signs);
  const std::vector<double> expected = right_side(signs, Elements::as_they_are);
  const std::vector<double> scale =
      right_side(std::vector(signs.size(), 1.0), Elements::magnitudes);

  // Each block is off by under 2 eps. With random signs, a row's errors add as squares do.
  constexpr double standard_deviations = 6;
  const double from_filter = standard_deviations * 2 * options.filter_eps *
                             std::sqrt(static_cast<double>(result.column_blocking.count()));
  const auto terms = static_cast<double>(signs.size() + extent_of(a.column_blocking.host_sizes));
  const double rounding = 2 * (terms + 4) * std::numeric_limits<double>::epsilon();

  const std::vector<Index> corners = corners_of(result.row_blocking.host_sizes);
  double worst = 0;
  for (std::size_t row = 0; row + 1 < corners.size(); ++row) {
    double difference = 0;
    double magnitude = 0;
    for (Index i = corners[row]; i < corners[row + 1]; ++i) {
      difference = std::hypot(difference, found[i] - expected[i]);
      magnitude = std::hypot(magnitude, scale[i]);
    }
    const double allowed = from_filter + rounding * magnitude + std::numeric_limits<double>::min();
    if (std::isnan(difference / allowed)) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, difference / allowed);
  }
  return worst;
}

}  // namespace runnel::blocksparse::internal
