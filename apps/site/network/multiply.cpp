// The block-sparse multiply's messages: a rank gets the blocks of A that it will use from its
// process row, and those of B from its process column (blocksparse/multiply.cpp).
#include <algorithm>
#include <cmath>

#include "apps/site/network/block_sharing.hpp"
#include "apps/site/network/workload.hpp"
#include "runnel/support/grid.hpp"

namespace runnel::site {
namespace {

constexpr double count_bytes = 64 * 16;  ///< The blocks and values in each bucket of k.

struct Operand {
  double bytes;
  double blocks;

  /// Records do not count the rows of blocks, so the blocks are taken to be square.
  double blocks_along(double extent) const {
    return std::max(extent / std::sqrt(bytes / sizeof(double) / blocks), 1.0);
  }
};

struct Stages {
  double count;
  double early_products;  ///< This share needs no message, and is multiplied first.
};

/// The operands on a grid, whose ranks are numbered row after row.
struct Spread {
  Operand own_a;
  Operand own_b;
  BlockSharing along_row;
  BlockSharing along_column;

  /// Calls visit(sender, bytes of values, blocks) for the others in a rank's row and column.
  template <class Visit>
  void for_each_sender(int rank, Visit visit) const {
    const int q = along_row.ranks;
    const int row = rank / q;
    const int column = rank % q;
    for (int other = 0; other < q; ++other) {
      const double used = along_row.used(other, column);
      if (other != column) visit(row * q + other, used * own_a.bytes, used * own_a.blocks);
    }
    for (int other = 0; other < along_column.ranks; ++other) {
      const double used = along_column.used(other, row);
      if (other != row) visit(other * q + column, used * own_b.bytes, used * own_b.blocks);
    }
  }

  /// Returns the values that a rank in the middle of the grid receives.
  double received_bytes() const {
    double sum = 0;
    for_each_sender(along_column.ranks / 2 * along_row.ranks + along_row.ranks / 2,
                    [&](int /*sender*/, double bytes, double /*blocks*/) { sum += bytes; });
    return sum;
  }

  /// It follows blocksparse/distribution/stages.cpp, for a GPU with memory to spare.
  Stages stages() const {
    const double staying = (along_row.ranks > 1 ? own_a.bytes * along_column.own_products : 0) +
                           (along_column.ranks > 1 ? own_b.bytes * along_row.own_products : 0);
    const double received = received_bytes();
    const bool own_go_first = staying >= 1.5 * received;
    const double stage_bytes = std::max((own_a.bytes + own_b.bytes) / 4, 512.0 * (1 << 20));
    const double copied = received + (own_go_first ? 0 : staying);
    return {std::clamp(std::ceil(copied / stage_bytes), 1.0, 64.0),
            own_go_first ? along_row.own_products * along_column.own_products : 0};
  }
};

class MultiplyWorkload : public Workload {
 public:
  MultiplyWorkload(const Record& record, Scaling chosen) : Workload(record, chosen) {
    ranks = rows_ * static_cast<int>(figure("/problem/q", 1, std::floor(1.0 * most_ranks / rows_)));
    waiting = std::min(part_of_time("/profile/seconds/messages"), 0.99 * seconds);
    serial = part_of_time("/profile/seconds/host");
    if (!has_split()) {
      caveats.emplace_back("The record does not split its time, so all of it counts as kernels.");
    }
    if (ranks == 1) {
      caveats.emplace_back("One rank sends nothing, so packing and staging are left out.");
    }
  }

  WireTime exposed(Layout layout, const Link& link, double computing) const override {
    const Spread spread = spread_over(layout.ranks);
    Round everyone(layout);
    Round index(layout);
    Round values(layout);
    for (int rank = 0; rank < layout.ranks; ++rank) {
      spread.for_each_sender(rank, [&](int sender, double bytes, double blocks) {
        everyone.add(sender, rank);
        if (blocks == 0) return;
        index.add(sender, rank, blocks);
        values.add(sender, rank, bytes);
      });
    }
    // Ranks agree on masks of the k that they use, and then on counts.
    const double mask_bytes = a_.blocks_along(k_) * growth(layout.ranks) / 8;
    const WireTime reductions{2 * tree_hops(layout.adapters()) * link.latency, 0};
    const WireTime planning = reductions + everyone.time_on(link, mask_bytes) +
                              everyone.time_on(link, count_bytes) +
                              index.time_on(link, index_bytes_);
    if (!overlaps) return planning + values.time_on(link, 1);
    const Stages stages = spread.stages();
    return planning + behind_work(values.time_on(link, 1 / stages.count), stages, computing);
  }

  double work(int gpus) const override { return growth(gpus); }

  /// Staging follows the bytes that a rank receives, and the host's own time stays.
  double overhead(int gpus) const override {
    const double measured = spread_over(ranks).received_bytes();
    if (measured == 0 || waiting == 0) return 1;
    return (serial + waiting * spread_over(gpus).received_bytes() / measured) / (serial + waiting);
  }

  bool divides_among(int gpus) const override {
    const int p = rows_for(gpus);
    const int q = gpus / p;
    return gpus == ranks || (p <= block_rows(gpus) && q <= block_columns(gpus));
  }

 private:
  /// The run's own grid, or else the squarest.
  int rows_for(int gpus) const { return gpus == ranks ? rows_ : squarest_rows(gpus); }

  double block_rows(int gpus) const {
    return a_.blocks_along(figure("/problem/m", 1)) * growth(gpus);
  }
  double block_columns(int gpus) const {
    return b_.blocks_along(figure("/problem/n", 1)) * growth(gpus);
  }

  Spread spread_over(int gpus) const {
    const int p = rows_for(gpus);
    const int q = gpus / p;
    const double share = growth(gpus) / gpus;
    const Operand a{share * a_.bytes, share * a_.blocks};
    const Operand b{share * b_.bytes, share * b_.blocks};
    if (run.text("/run/distribution") != "spatial") {
      return {a, b, cyclic_sharing(q, b_.blocks / b_.blocks_along(k_), block_columns(gpus)),
              cyclic_sharing(p, a_.blocks / a_.blocks_along(k_), block_rows(gpus))};
    }
    // The molecules fill the smallest cube that holds them, layer after layer along z.
    const double molecules = figure("/problem/molecules", 1) * growth(gpus);
    const double side = std::ceil(std::cbrt(molecules) - 1e-9);
    return {a, b, slab_sharing(q, side, side), slab_sharing(p, molecules / side / side, side)};
  }

  /// The first stage travels while C's pattern is found, and each other behind the one before it.
  WireTime behind_work(WireTime stage, Stages stages, double computing) const {
    const double later = computing * (1 - pattern_share_) * (1 - stages.early_products);
    return stage.behind(computing - later) +
           stage.behind(later / stages.count) * (stages.count - 1);
  }

  bool has_split() const { return !run.at("/profile/seconds").is_null(); }
  double part_of_time(const char* pointer) const { return has_split() ? figure(pointer, 0) : 0; }

  /// An operand with no blocks counts as one of a single value.
  Operand operand(const char* bytes, const char* blocks) const {
    return {std::max(figure(bytes, 0), 8.0), std::max(figure(blocks, 0), 1.0)};
  }

  const Operand a_ = operand("/profile/operand_bytes/a", "/profile/operand_blocks/a");
  const Operand b_ = operand("/profile/operand_bytes/b", "/profile/operand_blocks/b");
  const double k_ = figure("/problem/k", 1);
  const int rows_ = static_cast<int>(figure("/problem/p", 1, most_ranks));
  /// Under a filter, a block's norm travels with its row and column.
  const double index_bytes_ = figure("/problem/filter_eps", 0) > 0 ? 12 : 8;
  const double pattern_seconds_ = part_of_time("/profile/seconds/pattern");
  const double pattern_share_ =
      pattern_seconds_ /
      std::max(pattern_seconds_ + part_of_time("/profile/seconds/kernels"), 1e-12);
};

}  // namespace

std::unique_ptr<Workload> multiply_workload(const Record& run, Scaling scaling) {
  return std::make_unique<MultiplyWorkload>(run, scaling);
}

}  // namespace runnel::site
