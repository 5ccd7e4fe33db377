// HPL's messages, which follow from N, NB and the grid (hpl/panel/panels.hpp,
// hpl/update/row_exchange.hpp).
#include <algorithm>
#include <cmath>

#include "apps/site/network/workload.hpp"
#include "runnel/support/grid.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::site {
namespace {

/// The rounds of one step, with the diagonal block on the first rank. A broadcast is a pipelined
/// chain, and a sum goes twice round a ring in pieces.
struct StepRounds {
  StepRounds(Layout layout, int p, int q, bool column_major)
      : gather(layout),
        to_all(layout, tree_hops(layout.adapters())),
        along_rows(layout, tree_hops(q)),
        down_columns(layout, tree_hops(p)),
        round_columns(layout) {
    const auto rank_at = [&](int row, int column) {
      return column_major ? column * p + row : row * q + column;
    };
    for (int row = 0; row < p; ++row) {
      gather.add(rank_at(row, 0), 0);
      for (int column = 0; column < q; ++column) {
        const int rank = rank_at(row, column);
        if (rank > 0) to_all.add(rank - 1, rank);
        if (column > 0) along_rows.add(rank_at(row, column - 1), rank);
        if (row > 0) down_columns.add(rank_at(row - 1, column), rank);
        round_columns.add(rank, rank_at((row + 1) % p, column));
      }
    }
  }

  Round gather;
  Round to_all;
  Round along_rows;
  Round down_columns;
  Round round_columns;
};

class HplWorkload : public Workload {
 public:
  HplWorkload(const Record& record, Scaling chosen) : Workload(record, chosen) {
    ranks = rows_ * static_cast<int>(figure("/problem/q", 1, std::floor(1.0 * most_ranks / rows_)));
    waiting = std::min(figure("/profile/exposed_seconds/messages", 0), 0.99 * seconds);
    serial = figure("/profile/exposed_seconds/solve", 0) +
             (overlaps ? figure("/profile/exposed_seconds/panel", 0) : 0);
    if (ranks == 1) caveats.emplace_back("One rank sends nothing, so staging is left out.");
  }

  WireTime exposed(Layout layout, const Link& link, double computing) const override {
    const int p = rows_for(layout.ranks);
    const int q = layout.ranks / p;
    const StepRounds rounds(layout, p, q, column_major_);
    const double n = n_ * std::sqrt(growth(layout.ranks));
    const double panels = std::ceil(n / width_);
    // A sample of the steps stands for them all.
    const int samples = static_cast<int>(std::min(panels, 1000.0));
    WireTime total;
    for (int sample = 0; sample < samples; ++sample) {
      const double before = 1 - 1.0 * sample / samples;
      const double after = 1 - (sample + 1.0) / samples;
      const double strip_bytes = n * (before + after) / 2 * width_ * element_bytes_;
      WireTime step = rounds.to_all.time_on(link, width_ * sizeof(int)) +
                      rounds.along_rows.time_on(link, strip_bytes / p);
      if (p > 1) {
        step = step + rounds.gather.time_on(link, strip_bytes / p) * 2 +  // And the scatter.
               rounds.to_all.time_on(link, width_ * width_ * element_bytes_) +
               rounds.down_columns.time_on(link, strip_bytes / q) +
               rounds.round_columns.time_on(link, strip_bytes / q / p) * (2 * (p - 1));
      }
      const double update = computing * (std::pow(before, 3) - std::pow(after, 3));
      total = total + (step * (panels / samples)).behind(overlaps ? update : 0);
    }
    // Each block of the solution is summed on the way forward, and summed and shared on the way
    // back.
    return total + rounds.to_all.time_on(link, width_ * element_bytes_) * (3 * panels);
  }

  double work(int gpus) const override { return std::pow(growth(gpus), 1.5); }
  double overhead(int gpus) const override { return growth(gpus); }

  bool divides_among(int gpus) const override {
    const int columns = gpus / rows_for(gpus);
    return gpus == ranks || columns * width_ <= n_ * std::sqrt(growth(gpus));
  }

 private:
  /// The run's own grid, or else the squarest.
  int rows_for(int gpus) const { return gpus == ranks ? rows_ : squarest_rows(gpus); }

  const double n_ = figure("/problem/n", 1);
  const double width_ = std::min(figure("/problem/nb", 1), n_);
  const int rows_ = static_cast<int>(figure("/problem/p", 1, most_ranks));
  const double element_bytes_ =
      run.text("/problem/precision").value_or("double") == "double" ? 8 : 4;
  const bool column_major_ = starts_with(run.text("/problem/variant").value_or(""), "WC");
};

}  // namespace

std::unique_ptr<Workload> hpl_workload(const Record& run, Scaling scaling) {
  return std::make_unique<HplWorkload>(run, scaling);
}

}  // namespace runnel::site
