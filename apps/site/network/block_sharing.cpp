#include "apps/site/network/block_sharing.hpp"

#include <algorithm>
#include <cmath>

namespace runnel::site {

BlockSharing cyclic_sharing(int ranks, double partners, double places) {
  const double used = 1 - std::pow(std::max(1 - partners / places, 0.0), places / ranks);
  return {ranks, [used](int /*from*/, int /*to*/) { return used; }, 1.0 / ranks};
}

BlockSharing slab_sharing(int ranks, double layers, double period) {
  // Lengths are in spacings of the lattice (blocksparse/benchmark/presets.cpp).
  constexpr double range = 8.1 / 3.104;
  constexpr double rim = range - 0.5;  // A slab's outer molecules lie half a spacing inside it.
  constexpr double mean_reach_along_axis = 3.0 / 8 * range;
  const double width = layers / ranks;
  const auto used = [=](int from, int to) {
    double within_rim = 0;
    for (const double image : {-period, 0.0, period}) {
      const double gap = std::abs((to - from) * width + image) - width;
      within_rim += std::clamp(rim - gap, 0.0, width);
    }
    return std::min(within_rim / width, 1.0);
  };
  return {ranks, used, std::max(1 - mean_reach_along_axis / width, 1.0 / ranks)};
}

}  // namespace runnel::site
