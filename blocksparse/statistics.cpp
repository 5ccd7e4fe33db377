#include "runnel/blocksparse/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "runnel/backends/build_info.hpp"

namespace runnel::blocksparse {
namespace {

constexpr std::array counters{&Statistics::flops,       &Statistics::stacks,
                              &Statistics::products,    &Statistics::mixed_products,
                              &Statistics::dense_gemms, &Statistics::dense_flops};

const std::string rule = " " + std::string(79, '-') + "\n";

/// All the work is done on device lanes, which are the CPU in a host build.
std::string work_row(const std::string& label, Index total) {
  const Index on_gpu = build::has_gpu ? total : 0;
  return fmt::format(
      " {:<26}{:>15} {:>14} {:>14}{:>7.1f}%\n", label, total, total - on_gpu, on_gpu,
      total > 0 ? 100 * static_cast<double>(on_gpu) / static_cast<double>(total) : 0);
}

template <class Value>
std::string plain_row(const char* label, const Value& value) {
  return fmt::format(" {:<26}{:>15}\n", label, value);
}

std::string flop_rows(const Statistics& statistics) {
  std::vector<std::pair<Index, std::array<int, 3>>> shapes;
  Index others = statistics.flops - statistics.dense_flops;
  for (const auto& [sizes, products] : statistics.products_by_sizes) {
    if (products == 0) continue;
    shapes.emplace_back(2 * products * sizes[0] * sizes[1] * sizes[2], sizes);
    others -= shapes.back().first;
  }
  std::sort(shapes.begin(), shapes.end());
  std::string rows;
  for (const auto& [flops, sizes] : shapes) {
    rows +=
        work_row(fmt::format("flops {:>4} x {:>4} x {:>4}", sizes[0], sizes[1], sizes[2]), flops);
  }
  if (others > 0) rows += work_row("flops of rarer sizes", others);
  if (statistics.dense_gemms > 0) rows += work_row("flops by dense GEMM", statistics.dense_flops);
  return rows + work_row("flops total", statistics.flops);
}

std::string message_rows(const CommStatistics& sent) {
  std::string rows = plain_row("# MPI messages exchanged", sent.messages);
  if (sent.messages == 0) return rows;
  rows +=
      plain_row("total bytes", sent.bytes) + plain_row("average bytes", sent.bytes / sent.messages);
  const std::array<std::pair<const char*, std::size_t>, 7> bins{
      {{"size <= 128 B", 8},
       {"size <= 8 KiB", 14},
       {"size <= 32 KiB", 16},
       {"size <= 128 KiB", 18},
       {"size <= 4 MiB", 23},
       {"size <= 16 MiB", 25},
       {"size > 16 MiB", sent.by_size.size()}}};
  const auto* first = sent.by_size.begin();
  for (const auto& [label, end] : bins) {
    rows += plain_row(label, std::accumulate(first, sent.by_size.begin() + end, Index{0}));
    first = sent.by_size.begin() + end;
  }
  return rows;
}

}  // namespace

Statistics& Statistics::operator+=(const Statistics& other) {
  multiplications += other.multiplications;
  reused_plans += other.reused_plans;
  marketing_flops += other.marketing_flops;
  for (const auto counter : counters) this->*counter += other.*counter;
  for (const auto& [sizes, count] : other.products_by_sizes) products_by_sizes[sizes] += count;
  return *this;
}

Statistics statistics_before_multiply(const ProcessGrid& grid, const BlockMatrix& a,
                                      const BlockMatrix& b) {
  const auto extent = [](const Blocking& blocking) {
    double sum = 0;
    for (const auto& [size, count] : blocking.counts_by_size)
      sum += static_cast<double>(size * count);
    return sum;
  };
  Statistics statistics;
  statistics.multiplications = 1;
  statistics.marketing_flops = 2 * extent(a.row_blocking) * extent(b.column_blocking) *
                               extent(a.column_blocking) / grid.ranks();
  // Every rank lists the same sizes, so that their counts can be added.
  for (const int m : a.row_blocking.common_sizes) {
    for (const int n : b.column_blocking.common_sizes) {
      for (const int k : a.column_blocking.common_sizes)
        statistics.products_by_sizes[{m, n, k}] = 0;
    }
  }
  return statistics;
}

Totals totals_over(const ProcessGrid& grid, const Statistics& own, const CommStatistics& messages) {
  Totals totals{own, grid.reduce(std::vector{own.flops}, Reduction::max).front(),
                grid.total_of(messages)};
  totals.statistics.marketing_flops *= grid.ranks();

  std::vector<Index*> fields;
  fields.reserve(counters.size() + own.products_by_sizes.size());
  for (const auto counter : counters) fields.push_back(&(totals.statistics.*counter));
  for (auto& entry : totals.statistics.products_by_sizes) fields.push_back(&entry.second);
  std::vector<Index> sums(fields.size());
  std::transform(fields.begin(), fields.end(), sums.begin(), [](const Index* at) { return *at; });
  sums = grid.reduce(sums, Reduction::sum);
  for (std::size_t i = 0; i < fields.size(); ++i) *fields[i] = sums[i];
  return totals;
}

std::string statistics_table(const Totals& totals) {
  const Statistics& all = totals.statistics;
  return rule + fmt::format(" {:^79}\n", "BLOCK-SPARSE STATISTICS") + rule +
         fmt::format(" {:<26}{:>15}{:>15}{:>15}{:>8}\n", "COUNTER", "TOTAL", "CPU", "GPU", "GPU%") +
         flop_rows(all) + work_row("flops max/rank", totals.most_flops_on_a_rank) +
         work_row("matmuls homo. stacks", all.products - all.mixed_products) +
         work_row("matmuls inhomo. stacks", all.mixed_products) +
         work_row("matmuls total", all.products) +
         work_row("number of processed stacks", all.stacks) +
         plain_row("average stack size", all.products / std::max<Index>(all.stacks, 1)) +
         work_row("number of dense GEMMs", all.dense_gemms) +
         plain_row("marketing flops", fmt::format("{:.6e}", all.marketing_flops)) + rule +
         plain_row("# multiplications", all.multiplications) + message_rows(totals.messages) +
         rule.substr(0, rule.size() - 1);
}

}  // namespace runnel::blocksparse
