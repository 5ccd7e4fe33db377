// MD's messages: each step a rank sends ghosts straight to its up to 26 neighbours
// (md/domain/halo.cpp). Lengths are in mean spacings between atoms, so that a volume is a number of
// atoms.
#include <algorithm>
#include <array>
#include <cmath>

#include "apps/site/network/workload.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::site {
namespace {

constexpr double position_bytes = 24;
constexpr double density_bytes = 8;  ///< EAM sends this too, between its two passes.
constexpr double atom_bytes = 72;    ///< A list build sends this much of each ghost.
/// A list build first sends the counts of migrating atoms, those atoms, and the cells' counts.
constexpr double small_rounds = 3;

/// A cubic box, cut as evenly as the number of ranks allows.
struct Bricks {
  Bricks(double atoms, int ranks) : edge(std::cbrt(atoms)), counts{1, 1, ranks} {
    for (int x = 1; x * x * x <= ranks; ++x) {
      for (int y = x; x * y * y <= ranks; ++y) {
        const int z = ranks / (x * y);
        if (x * y * z == ranks && x + y + z < counts[0] + counts[1] + counts[2]) counts = {x, y, z};
      }
    }
  }

  double side(int axis) const { return edge / counts[axis]; }

  /// Calls visit(peer, ghosts). A neighbour on both sides is one peer.
  template <class Visit>
  void for_each_peer(int rank, double depth, Visit visit) const {
    const int x = std::min(counts[0], 3);
    const int y = std::min(counts[1], 3);
    for (int peer_index = 1; peer_index < peers() + 1; ++peer_index) {
      const std::array moves{peer_index % x, peer_index / x % y, peer_index / (x * y)};
      int peer = 0;
      double ghosts = 1;
      for (int axis = 0, stride = 1; axis < 3; stride *= counts[axis++]) {
        const int move = moves[axis] == 2 ? counts[axis] - 1 : moves[axis];
        peer += (rank / stride + move) % counts[axis] * stride;
        ghosts *=
            move == 0 ? side(axis) : std::min(side(axis), counts[axis] == 2 ? 2 * depth : depth);
      }
      visit(peer, ghosts);
    }
  }

  int peers() const {
    return std::min(counts[0], 3) * std::min(counts[1], 3) * std::min(counts[2], 3) - 1;
  }

  double ghosts(double depth) const {
    double sum = 0;
    for_each_peer(0, depth, [&](int, double count) { sum += count; });
    return sum;
  }

  /// Returns the share of atoms in tiles that need no ghosts. A tile is about two cells wide.
  double interior(double depth) const {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (counts[axis] > 1) share *= std::max(0.0, 1 - 4 * depth / side(axis));
    }
    return share;
  }

  double edge;
  std::array<int, 3> counts;
};

class MdWorkload : public Workload {
 public:
  MdWorkload(const Record& record, Scaling chosen) : Workload(record, chosen) {
    ranks = static_cast<int>(figure("/run/ranks", 1, most_ranks));
    steps = figure("/problem/steps", 1);
    waiting = std::min(figure("/profile/exposed_seconds", 0), 0.99 * seconds);
    builds_ = figure("/answer/neighbor_builds", 0, steps);
    forwards_ = steps - builds_;
    reductions_ = 2 * builds_;
    caveats.emplace_back("It covers short-range forces only: long-range solvers send far more.");
    if (ranks > 1) {
      fit_to_profile();
    } else {
      depth_ = style_.find("coul") == std::string::npos ? 2.8 : 5.5;
      caveats.emplace_back(
          "One rank sends nothing, so the ghosts' depth is assumed, and packing and staging are "
          "left out.");
    }
  }

  WireTime exposed(Layout layout, const Link& link, double computing) const override {
    const Bricks bricks = bricks_for(layout.ranks);
    Round halo(layout);
    for (int rank = 0; rank < layout.ranks; ++rank) {
      bricks.for_each_peer(rank, depth_,
                           [&](int peer, double ghosts) { halo.add(rank, peer, ghosts); });
    }
    const WireTime forward = halo.time_on(link, position_bytes) * forwards_ +
                             halo.time_on(link, density_bytes) * density_rounds();
    const WireTime build = halo.time_on(link, atom_bytes) + halo.time_on(link, 0) * small_rounds;
    const WireTime reduction{tree_hops(layout.adapters()) * link.latency, 0};
    const double hiding = overlaps ? computing * pair_share_ * bricks.interior(depth_) : 0;
    return forward.behind(hiding) + build * builds_ + reduction * reductions_;
  }

  double work(int gpus) const override { return growth(gpus); }

  double overhead(int gpus) const override {
    return ranks > 1 ? bricks_for(gpus).ghosts(depth_) / bricks_for(ranks).ghosts(depth_) : 1;
  }

  bool divides_among(int gpus) const override {
    return gpus == ranks || bricks_for(gpus).side(2) >= depth_;
  }

 private:
  Bricks bricks_for(int gpus) const { return {atoms_ * growth(gpus), gpus}; }
  double density_rounds() const { return starts_with(style_, "eam") ? steps : 0; }

  /// Finds the depth of ghosts that explains the bytes sent. Other messages are reductions.
  void fit_to_profile() {
    const Bricks bricks = bricks_for(ranks);
    const double ghost_bytes =
        position_bytes * forwards_ + density_bytes * density_rounds() + atom_bytes * builds_;
    const double ghosts = figure("/profile/message_bytes", 1) / ranks / ghost_bytes;
    double too_little = 0;
    depth_ = bricks.edge;
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (too_little + depth_) / 2;
      (bricks.ghosts(middle) < std::min(ghosts, bricks.ghosts(bricks.edge)) ? too_little : depth_) =
          middle;
    }
    const double rounds = forwards_ + density_rounds() + (small_rounds + 1) * builds_;
    reductions_ = std::max(0.0, figure("/profile/messages", 0) / ranks - rounds * bricks.peers());
  }

  const double atoms_ = figure("/problem/atoms", 1);
  const std::string style_ = run.text("/problem/pair_style").value_or("");
  const double pair_share_ =
      figure("/profile/pair_seconds", 1e-12) /
      (figure("/profile/pair_seconds", 0) + figure("/profile/neighbor_seconds", 0));
  double depth_ = 0;
  double builds_ = 0;
  double forwards_ = 0;
  double reductions_ = 0;
};

}  // namespace

std::unique_ptr<Workload> md_workload(const Record& run, Scaling scaling) {
  return std::make_unique<MdWorkload>(run, scaling);
}

}  // namespace runnel::site
