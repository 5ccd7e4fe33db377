#include "runnel/blocksparse/benchmark/benchmark.hpp"

#include <algorithm>

#include "runnel/support/stopwatch.hpp"

namespace runnel::blocksparse::internal {

double Result::best_seconds() const { return *std::min_element(seconds.begin(), seconds.end()); }

double Result::gflops() const {
  return static_cast<double>(totals.statistics.flops) / best_seconds() * 1e-9;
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

    result.seconds.push_back(grid.reduce(seconds, Reduction::max));
    result.totals = totals_over(grid, product.statistics, messages);
    if (timing.host_to_host) product.c = {};  // The check is of what arrived.
    result.c = timing.host_to_host ? to_device(runtime, brought_home) : product.c;
    result.status = check(result.c);
  }
  return result;
}

}  // namespace runnel::blocksparse::internal
