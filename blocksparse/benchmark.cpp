#include "blocksparse/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backends/devices.hpp"
#include "blocksparse/generator.hpp"
#include "support/stopwatch.hpp"

namespace runnel::blocksparse {
namespace {

struct Footprint {
  double a;
  double b;
  double old_c;
  double c;
  double stacks;

  double total() const { return a + b + old_c + c + stacks; }
};

Footprint expected_footprint(const PerfCase& perf) {
  const auto count = [](const std::vector<int>& sizes) {
    return static_cast<double>(sizes.size());
  };
  const auto bytes = [&](const std::vector<int>& rows, const std::vector<int>& columns,
                         double share) {
    constexpr double index_bytes_per_block = 28;
    const double values = std::accumulate(rows.begin(), rows.end(), 0.0) *
                          std::accumulate(columns.begin(), columns.end(), 0.0);
    return share * (values * sizeof(double) + count(rows) * count(columns) * index_bytes_per_block);
  };
  const MultiplyOptions& options = perf.options;
  const auto copies = [](Op op) { return op == Op::none ? 1 : 2; };
  const double meeting = (1 - perf.sparsity_a) * (1 - perf.sparsity_b);
  const double unreached = options.retain_sparsity ? 1 : std::pow(1 - meeting, count(perf.k_sizes));
  const bool keeps_blocks = options.retain_sparsity || options.beta != 0;
  const double products = meeting * count(perf.m_sizes) * count(perf.n_sizes) * count(perf.k_sizes);
  constexpr double bytes_per_product = 48;
  return {copies(options.op_a) * bytes(perf.m_sizes, perf.k_sizes, 1 - perf.sparsity_a),
          copies(options.op_b) * bytes(perf.k_sizes, perf.n_sizes, 1 - perf.sparsity_b),
          bytes(perf.m_sizes, perf.n_sizes, 1 - perf.sparsity_c),
          bytes(perf.m_sizes, perf.n_sizes, 1 - unreached * (keeps_blocks ? perf.sparsity_c : 1)),
          std::min(products * bytes_per_product, 2 * static_cast<double>(options.batch_bytes))};
}

void require_memory(Runtime& runtime, const PerfCase& perf) {
  const Footprint need = expected_footprint(perf);
  const auto on_device = static_cast<double>(runtime.free_device_bytes());
  const auto on_host = static_cast<double>(backend::free_host_bytes());
  if (need.total() <= on_device && std::max({need.a, need.b, need.old_c}) <= on_host) return;
  throw EnvironmentError(fmt::format(
      "the multiply needs {} of device memory (A {}, B {}, C {} before and {} after), and room on "
      "the host for one operand; {} is free on the device and {} on the host",
      format_bytes(need.total()), format_bytes(need.a), format_bytes(need.b),
      format_bytes(need.old_c), format_bytes(need.c), format_bytes(on_device),
      format_bytes(on_host)));
}

bool agrees(double value, double reference, double tolerance) {
  return std::abs(value - reference) <= tolerance * std::max(std::abs(reference), tolerance);
}

}  // namespace

double Result::best_seconds() const { return *std::min_element(seconds.begin(), seconds.end()); }

double Result::gflops() const {
  return static_cast<double>(statistics.flops) / best_seconds() * 1e-9;
}

double device_bytes(const PerfCase& perf) { return expected_footprint(perf).total(); }

Result run_benchmark(Runtime& runtime, const PerfCase& perf) {
  require_memory(runtime, perf);
  const auto operand = [&](MatrixId id, Op op, const std::vector<int>& rows,
                           const std::vector<int>& columns, double sparsity) {
    const bool flipped = op == Op::transpose;
    return upload(runtime,
                  generate(id, flipped ? columns : rows, flipped ? rows : columns, sparsity));
  };
  const auto a =
      operand(MatrixId::a, perf.options.op_a, perf.m_sizes, perf.k_sizes, perf.sparsity_a);
  const auto b =
      operand(MatrixId::b, perf.options.op_b, perf.k_sizes, perf.n_sizes, perf.sparsity_b);
  const auto c = operand(MatrixId::c, Op::none, perf.m_sizes, perf.n_sizes, perf.sparsity_c);

  Result result;
  if (perf.reference) result.status = Status::passed;
  for (Index repetition = 0; repetition < perf.repetitions && result.status != Status::failed;
       ++repetition) {
    const Stopwatch clock;
    const MultiplyResult product = multiply(runtime, a, b, c, perf.options);
    runtime.wait(product.c.values);
    result.seconds.push_back(clock.seconds());

    result.statistics = product.statistics;
    result.blocks_in_c = product.c.blocks();
    result.checksums = checksums(runtime, product.c);
    if (perf.reference &&
        !(agrees(result.checksums.plain, perf.reference->plain, perf.tolerance) &&
          agrees(result.checksums.position, perf.reference->position, perf.tolerance))) {
      result.status = Status::failed;
    }
  }
  return result;
}

}  // namespace runnel::blocksparse
