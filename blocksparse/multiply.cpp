// The multiply's whole schedule.
#include "blocksparse/multiply.hpp"

#include "blocksparse/pattern.hpp"
#include "blocksparse/stacks.hpp"

namespace runnel::blocksparse {
namespace {

/// Room for any one batch, and the lane that runs it.
struct Slot {
  DeviceLane lane;
  Vector<Product> products;
  Vector<Tile> tiles;
  Vector<int> buckets;
};

std::vector<Slot> make_slots(Runtime& runtime, const std::vector<Batch>& batches) {
  Index products = 0;
  Index tiles = 0;
  Index buckets = 0;
  for (const Batch& batch : batches) {
    products = larger(products, batch.products);
    tiles = larger(tiles, batch.tiles());
    buckets = larger(buckets, batch.buckets());
  }
  std::vector<Slot> slots;
  for (const char* lane : {"stacks 1", "stacks 2"}) {
    if (slots.size() == batches.size()) break;
    slots.push_back({runtime.device_lane(lane), runtime.vector<Product>("products", products),
                     runtime.vector<Tile>("tiles", tiles),
                     runtime.vector<int>("buckets", buckets)});
  }
  return slots;
}

void require_equal(const Blocking& one, const Blocking& other, const char* which) {
  if (one.host_sizes == other.host_sizes) return;
  throw UsageError(std::string(which) + " are not cut into the same blocks");
}

MultiplyResult multiply_as_stored(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                                  const BlockMatrix& old_c, const MultiplyOptions& options) {
  require_equal(a.column_blocking, b.row_blocking, "the columns of op(A) and the rows of op(B)");
  require_equal(a.row_blocking, old_c.row_blocking, "the rows of op(A) and of C");
  require_equal(b.column_blocking, old_c.column_blocking, "the columns of op(B) and of C");
  auto index = index_lane(runtime);
  const bool keep_old = options.beta != 0;

  // Which blocks the result has, and how much work each is.
  const BlockMatrix c = with_pattern(
      runtime, old_c.row_blocking, old_c.column_blocking,
      options.retain_sparsity ? old_c.pattern : product_pattern(runtime, a, b, old_c, keep_old));
  const auto counts = runtime.vector<int>("product counts", c.blocks());
  const auto starts = runtime.vector<Index>("product starts", c.blocks() + 1);
  const auto work = runtime.vector<RowWork>("row work", c.row_blocking.count());
  index.fill(counts, 0);
  index.submit("count products", count_products, structure_of(a), structure_of(b), structure_of(c),
               inout(counts), out(starts), out(work));
  const std::vector<RowWork> rows = index.download(work);
  const std::vector<Batch> batches =
      plan_batches(rows, c.row_blocking.host_sizes, options.batch_bytes);

  // One batch's stacks are built while the previous one's run.
  Statistics statistics;
  std::vector<Slot> slots = make_slots(runtime, batches);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    auto& [lane, products, tiles, all_buckets] = slots[i % slots.size()];
    const auto buckets = all_buckets.slice({0, batch.buckets()});
    index.submit("list products", list_products, structure_of(a), structure_of(b), structure_of(c),
                 batch, in(starts), inout(counts.slice(batch.blocks)), out(products));
    index.fill(buckets, 0);
    index.submit("sort tiles", sort_tiles, structure_of(c), structure_of(old_c), keep_old, batch,
                 in(starts), inout(buckets), out(tiles));

    Range stack;
    for (int shape = 0; shape < shapes; ++shape) {
      stack = {stack.end, stack.end + batch.tiles_by_shape[shape]};
      if (stack.empty()) continue;
      lane.submit("stack", run_stack, shape,
                  bundle<Stack>(in(tiles.slice(stack)), in(products), in(a.values), in(b.values),
                                in(old_c.values), inout(c.values.slice(batch.values)),
                                options.alpha, options.beta));
      ++statistics.stacks;
    }
    statistics.products += batch.products;
  }
  for (const RowWork& row : rows) statistics.flops += row.flops;
  return {c, statistics};
}

}  // namespace

MultiplyResult multiply(Runtime& runtime, const BlockMatrix& a, const BlockMatrix& b,
                        const BlockMatrix& c, const MultiplyOptions& options) {
  if (options.batch_bytes < 1) throw UsageError("batch_bytes must be positive");
  const auto apply = [&](Op op, const BlockMatrix& matrix) {
    return op == Op::none ? matrix : transposed(runtime, matrix);
  };
  return multiply_as_stored(runtime, apply(options.op_a, a), apply(options.op_b, b), c, options);
}

}  // namespace runnel::blocksparse
