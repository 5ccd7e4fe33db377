#include "runnel/blocksparse/symbolic/batches.hpp"

#include <limits>

namespace runnel::blocksparse::internal {
namespace {

/// Short rows are counted several at a time, so that a team has enough to do, and the host little
/// to read.
int rows_counted_together(const Factors& factors, const BlockMatrix& c, Index batch_bytes) {
  constexpr double most_rows = 32;
  const double products = std::min(2048.0, static_cast<double>(batch_bytes) / 1024);
  const double per_row = products_per_row(factors) + blocks_per_row(c) + 1;
  return static_cast<int>(std::clamp(products / per_row, 1.0, most_rows));
}

std::vector<Batch> cut_into_batches(const HostVector<RowWork>& work, Index batch_bytes) {
  std::vector<Batch> batches(1);
  for (const RowWork* next = &work(0); next != &work(0) + work.size(); ++next) {
    if (const Batch& full = batches.back(); full.bytes() >= batch_bytes) {
      batches.push_back({full.rows.next(0), full.blocks.next(0), full.values.next(0)});
    }
    Batch& batch = batches.back();
    batch.rows.end += next->rows;
    batch.blocks.end += next->blocks;
    batch.values.end += next->values;
    batch.products += next->products;
    for (int shape = 0; shape < shapes; ++shape) {
      batch.tiles_by_shape[shape] += next->tiles_by_shape[shape];
    }
    if (larger(batch.products, batch.tiles()) > std::numeric_limits<int>::max()) {
      throw EnvironmentError("a few block rows of the multiply have more than 2^31 products");
    }
  }
  return batches;
}

Statistics statistics_of(const Factors& factors, const HostVector<Index>& histogram,
                         const HostVector<RowWork>& work, const std::vector<Batch>& batches) {
  Statistics statistics;
  std::for_each_n(&work(0), work.size(),
                  [&](const RowWork& rows) { statistics.flops += rows.flops; });
  for (const Batch& batch : batches) {
    statistics.products += batch.products;
    for (const Index tiles : batch.tiles_by_shape) statistics.stacks += tiles > 0 ? 1 : 0;
  }

  const std::vector<int>& ms = factors.a.row_blocking.common_sizes;
  const std::vector<int>& ns = factors.b.column_blocking.common_sizes;
  const std::vector<int>& ks = factors.a.column_blocking.common_sizes;
  const int n_kinds = kinds_in(factors.b.column_blocking);
  const int k_kinds = kinds_in(factors.a.column_blocking);
  std::array<std::vector<Index>, shapes> counts_by_shape;
  statistics.mixed_products = statistics.products;
  bool has_rare_sizes = false;
  for (Index kind = 0; kind < histogram.size(); ++kind) {
    if (histogram(kind) == 0) continue;
    const std::size_t m = kind / k_kinds / n_kinds;
    const std::size_t n = kind / k_kinds % n_kinds;
    const std::size_t k = kind % k_kinds;
    if (m == ms.size() || n == ns.size() || k == ks.size()) {
      has_rare_sizes = true;
    } else {
      statistics.products_by_sizes[{ms[m], ns[n], ks[k]}] = histogram(kind);
      counts_by_shape[shape_of(size_class(ms[m]), size_class(ns[n]))].push_back(histogram(kind));
    }
  }
  // A stack is uniform if only one size has its shape. A rare size could be in any stack.
  for (const std::vector<Index>& counts : counts_by_shape) {
    if (counts.size() == 1 && !has_rare_sizes) statistics.mixed_products -= counts.front();
  }
  return statistics;
}

}  // namespace

Batches plan_batches(Runtime& runtime, const Factors& factors, const BlockMatrix& c, Addend addend,
                     Index batch_bytes) {
  const Blocking& m = factors.a.row_blocking;
  const Blocking& n = factors.b.column_blocking;
  const Blocking& k = factors.a.column_blocking;
  const auto axis = [](const Blocking& blocking) {
    return bundle<SizeHistogram::Axis>(in(blocking.kinds), kinds_in(blocking));
  };
  const int rows_at_once = rows_counted_together(factors, c, batch_bytes);
  const auto counts = runtime.vector<int>("product counts", c.blocks());
  const auto starts = runtime.vector<Index>("product starts", c.blocks() + 1);
  const auto work = runtime.vector<RowWork>("row work", ceil_div<Index>(m.count(), rows_at_once));
  const auto histogram =
      runtime.vector<Index>("histogram", Index{kinds_in(m)} * kinds_in(n) * kinds_in(k));
  const auto host_work = runtime.host_vector<RowWork>("row work", work.size());
  const auto host_histogram = runtime.host_vector<Index>("histogram", histogram.size());

  auto lane = index_lane(runtime);
  lane.fill(counts, 0);
  lane.fill(histogram, 0);
  lane.submit("count products", count_products, operands_of(factors), structure_of(c), addend,
              rows_at_once, inout(counts), out(starts), out(work),
              bundle<SizeHistogram>(axis(m), axis(n), axis(k), inout(histogram)));
  lane.copy(work, host_work);
  lane.copy(histogram, host_histogram);
  runtime.wait(host_histogram);  // The lane has then made both copies.

  const std::vector<Batch> batches = cut_into_batches(host_work, batch_bytes);
  return {batches, starts, statistics_of(factors, host_histogram, host_work, batches)};
}

}  // namespace runnel::blocksparse::internal
