// The multiply's whole schedule: SUMMA across the ranks, and batches of stacks on each.
#include "runnel/blocksparse/multiply.hpp"

#include <cmath>
#include <cstdint>

#include "runnel/backends/devices.hpp"
#include "runnel/blocksparse/dense/dense.hpp"
#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/distribution/panels.hpp"
#include "runnel/blocksparse/kernels/packing.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/symbolic/pattern.hpp"
#include "runnel/blocksparse/symbolic/stacks.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

/// Room for any one batch, and the lane that runs it.
struct BatchBuffers {
  DeviceLane lane;
  Vector<Product> products;
  Vector<Tile> tiles;
  Vector<int> buckets;
};

std::vector<BatchBuffers> make_batch_buffers(Runtime& runtime, const std::vector<Batch>& batches) {
  Index products = 0;
  Index tiles = 0;
  Index buckets = 0;
  for (const Batch& batch : batches) {
    products = larger(products, batch.products);
    tiles = larger(tiles, batch.tiles());
    buckets = larger(buckets, batch.buckets());
  }
  std::vector<BatchBuffers> buffers;
  for (const char* lane : {"blocksparse: stacks 1", "blocksparse: stacks 2"}) {
    if (buffers.size() == batches.size()) break;
    buffers.push_back({runtime.device_lane(lane), runtime.vector<Product>("products", products),
                       runtime.vector<Tile>("tiles", tiles),
                       runtime.vector<int>("buckets", buckets)});
  }
  return buffers;
}

MultiplyResult multiply_by_stacks(Runtime& runtime, Factors factors, const BlockMatrix& old_c,
                                  const MultiplyOptions& options) {
  auto index = index_lane(runtime);
  const bool keep_old = options.beta != 0;

  // The symbolic phase finds which blocks the result has, and how much work each is.
  const BlockMatrix c = with_pattern(
      runtime, old_c.row_blocking, old_c.column_blocking,
      options.retain_sparsity ? old_c.pattern : product_pattern(runtime, factors, old_c, keep_old));
  const auto counts = runtime.vector<int>("product counts", c.blocks());
  const auto starts = runtime.vector<Index>("product starts", c.blocks() + 1);
  const auto work = runtime.vector<RowWork>("row work", c.row_blocking.count());
  const auto histogram = runtime.vector<Index>("histogram", size_kinds * size_kinds * size_kinds);
  index.fill(counts, 0);
  index.fill(histogram, 0);
  index.submit("count products", count_products, operands_of(factors), structure_of(c),
               inout(counts), out(starts), out(work),
               bundle<SizeHistogram>(in(c.row_blocking.kinds), in(c.column_blocking.kinds),
                                     in(factors.a.column_blocking.kinds), inout(histogram)));
  const std::vector<RowWork> rows = index.download(work);
  const std::vector<Batch> batches =
      plan_batches(rows, c.row_blocking.host_sizes, options.batch_bytes);
  const Statistics statistics = statistics_of(factors, index.download(histogram), rows, batches);
  const bool packs = packing_pays(runtime, factors, statistics.products, options);
  if (packs) factors = packed(runtime, factors);

  // One batch's stacks are built while the previous one's run.
  std::vector<BatchBuffers> buffers = make_batch_buffers(runtime, batches);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    auto& [lane, products, tiles, all_buckets] = buffers[i % buffers.size()];
    const auto buckets = all_buckets.slice({0, batch.buckets()});
    index.submit("list products", list_products, operands_of(factors), structure_of(c), batch,
                 in(starts), inout(counts.slice(batch.blocks)), out(products));
    index.fill(buckets, 0);
    index.submit("sort tiles", sort_tiles, structure_of(c), structure_of(old_c), keep_old, batch,
                 in(starts), inout(buckets), out(tiles));

    Range stack;
    for (int shape = 0; shape < shapes; ++shape) {
      stack = stack.next(batch.tiles_by_shape[shape]);
      if (stack.empty()) continue;
      lane.submit(
          "stack", run_stack, shape, options.matrix_instructions,
          bundle<Stack>(in(tiles.slice(stack)), in(products), in(factors.a.values),
                        in(factors.b.values), in(old_c.values), inout(c.values.slice(batch.values)),
                        options.alpha, options.beta, packs));
    }
  }
  return {c, statistics};
}

MultiplyResult multiply_as_stored(const ProcessGrid& grid, const BlockMatrix& a,
                                  const BlockMatrix& b, const BlockMatrix& c,
                                  MultiplyOptions options) {
  require_equal(a.column_blocking, b.row_blocking, "the columns of op(A) and the rows of op(B)");
  require_equal(a.row_blocking, c.row_blocking, "the rows of op(A) and of C");
  require_equal(b.column_blocking, c.column_blocking, "the columns of op(B) and of C");
  if (options.copy_bytes == 0) options.copy_bytes = usual_copy_bytes();
  Runtime& runtime = grid.runtime();
  const Vector<float> thresholds = row_thresholds(grid, a, options.filter_eps);
  Panels of_a(grid, Side::left, a);
  Panels of_b(grid, Side::right, b);

  // The next stage's panels travel while this one's are multiplied.
  MultiplyResult total{c, statistics_before_multiply(grid, a, b)};
  std::pair next{of_a.fetch(0), of_b.fetch(0)};
  for (int stage = 0; stage < of_a.stages(); ++stage) {
    const auto [left, right] = next;
    if (stage + 1 < of_a.stages()) next = {of_a.fetch(stage + 1), of_b.fetch(stage + 1)};

    std::optional<MultiplyResult> part = multiply_densely(runtime, left, right, total.c, options);
    if (!part) {
      const Factors factors = make_factors(runtime, left, right, options.alpha, thresholds);
      part = multiply_by_stacks(runtime, factors, total.c, options);
    }
    total.c = part->c;
    total.statistics += part->statistics;
    options.beta = 1;
  }
  if (options.filter_eps > 0 && !options.retain_sparsity) {
    total.c = filtered(runtime, total.c, options.filter_eps);
  }
  return total;
}

}  // namespace

Index usual_copy_bytes() {
  // The strips' sizes decide the last bits, so this must not depend on the free memory, nor on
  // which GPU a rank got.
  static const std::size_t smallest_device = [] {
    std::size_t bytes = SIZE_MAX;
    for (const auto& device : backend::visible_devices())
      bytes = smaller(bytes, device.memory_bytes);
    return bytes;
  }();
  return build::has_gpu ? static_cast<Index>(smallest_device / 4) : Index{4} << 30;
}

MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, const MultiplyOptions& options) {
  if (options.batch_bytes < 1 || options.copy_bytes < 0) {
    throw UsageError("batch_bytes must be positive, and copy_bytes zero or positive");
  }
  if (!std::isfinite(options.filter_eps) || options.filter_eps < 0) {
    throw UsageError("filter_eps must be zero or positive");
  }
  for (const BlockMatrix* matrix : {&a, &b, &c}) require_own_blocks(grid, *matrix);
  const auto apply = [&](Op op, const BlockMatrix& matrix) {
    return op == Op::none ? matrix : transposed(grid, matrix);
  };
  const BlockMatrix left = apply(options.op_a, a);  // Ranks must all transpose A first.
  return multiply_as_stored(grid, left, apply(options.op_b, b), c, options);
}

MultiplyResult multiply(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                        const MultiplyOptions& options) {
  const BlockMatrix none =
      without_blocks(grid.runtime(), options.op_a == Op::none ? a.row_blocking : a.column_blocking,
                     options.op_b == Op::none ? b.column_blocking : b.row_blocking);
  return multiply(grid, a, b, none, options);
}

}  // namespace runnel::blocksparse
