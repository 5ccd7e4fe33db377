#include "runnel/hpl/memory_plan.hpp"

#include <algorithm>

#include "runnel/backends/build_info.hpp"

namespace runnel::hpl::internal {

double device_budget(double free_bytes) { return free_bytes - (build::has_gpu ? 768 << 20 : 0); }

MemoryPlan plan_memory(const Problem& problem, double device_budget, bool all_on_host) {
  const Index n = problem.n;
  const Index width = std::min(problem.block_size, n);
  const Index rows = Distribution{problem.block_size, problem.p, 0}.before(n);
  const Index columns = Distribution{problem.block_size, problem.q, 0}.before(n);
  const auto bytes = [&](Index height, Index count) {
    return static_cast<double>(padded(height)) * static_cast<double>(count * problem.element_bytes);
  };
  constexpr Index small_vectors = 12;
  const bool gathers = problem.p > 1;
  const double panels = bytes(rows + (gathers ? width : 0), 2 * width);
  const double workspace = panels + bytes(n, small_vectors + (gathers ? 2 * width : 0));
  const double for_exchanges = bytes(columns, 2 * width);
  // A comm lane stages through two buffers, each up to twice its message.
  const double staging =
      (problem.q > 1 ? 2 * panels : 0) + (gathers ? 2 * (panels + for_exchanges) : 0);

  MemoryPlan plan{columns, false, workspace + (gathers ? for_exchanges : 0) + bytes(columns, rows),
                  staging};
  if (n == 0 || (!all_on_host && plan.device_bytes <= device_budget)) return plan;

  // A visit to the device should bring about as much work as its copies take time.
  constexpr Index columns_worth_a_visit = 8192;
  const double panel = panels / 2;
  const auto affordable = static_cast<Index>(std::min(device_budget / 3 / panel, 1e6));
  const Index missed = std::max<Index>(
      std::min({std::min(columns_worth_a_visit, n / 8) / width, affordable - 1, Index{32}}), 1);
  const double more_panels = static_cast<double>(missed - 1) * panel;

  const auto column_bytes = static_cast<double>(rows * problem.element_bytes);
  const double padding = columns < 128 ? 0 : 32;
  const double fixed = workspace + more_panels + for_exchanges +
                       bytes(columns_per_slot(columns), (stream_slots + 1) * rows) +
                       padding * column_bytes;
  const double room = all_on_host ? 0 : std::max(device_budget - fixed, 0.0);
  const auto resident =
      static_cast<Index>(std::min(room / column_bytes, static_cast<double>(columns))) / 64 * 64;
  const double on_host = bytes(std::min(columns - resident + width, columns), rows);
  return {resident, true, fixed + static_cast<double>(resident) * column_bytes,
          on_host + staging + panels + more_panels + for_exchanges / 2, missed + 1};
}

}  // namespace runnel::hpl::internal
