// What a loop over pairs is, and how a CPU's vectors run one.
//
// A Loop has `uses_types`, `uses_scalars` and `uses_root`, the number of `sums`,
// `add(sums, apart, distance, own, other)` for one pair, and `finish(atom, own, position, sums)`.
#pragma once

#include "runnel/backends/blocks.hpp"
#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

template <class Loop>
RUNNEL_FUNCTION Distance distance_for(double squared) {
  return {squared, Loop::uses_root ? backend::inverse_sqrt(squared) : 0};
}

/// Lists are padded with an atom this far off, so that it is beyond every cutoff.
inline constexpr double far_away = 1e25;

/// Gathers one atom's pairs for SIMD. Each stage is a loop of its own: in one loop, the chain from
/// the square root to the tables would be too long for a core to overlap.
template <class Loop>
class PairBatch {
 public:
  RUNNEL_DEVICE bool has_room_for(int pairs) const { return count_ + pairs <= most; }

  RUNNEL_DEVICE void offer(Vec3 apart, Site other, double cutoff2) {
    put(count_, apart, other);
    count_ += apart.squared() >= cutoff2 ? 0 : 1;
  }

  RUNNEL_DEVICE void add_to(double (&sums)[Loop::sums], const Loop& loop, Site own) {
    const int padded = round_up(count_, +simd_width);
    for (int i = count_; i < padded; ++i) put(i, {far_away, 0, 0}, {});
    if constexpr (Loop::uses_root) {
      for (int i = 0; i < padded; ++i) inverse_[i] = backend::inverse_sqrt(squared_[i]);
    }
    double by_element[Loop::sums][simd_width] = {};
    for (int first = 0; first < padded; first += simd_width) {
      RUNNEL_VECTORIZE
      for (int element = 0; element < simd_width; ++element)
        add_pair(by_element, element, first + element, loop, own);
    }
    for (int s = 0; s < Loop::sums; ++s) {
      for (int element = 0; element < simd_width; ++element) sums[s] += by_element[s][element];
    }
  }

 private:
  static constexpr int simd_width = 8;
  static constexpr int most = 128;

  RUNNEL_DEVICE void put(int i, Vec3 apart, Site other) {
    for (int axis = 0; axis < 3; ++axis) apart_[axis][i] = apart[axis];
    squared_[i] = apart.squared();
    if constexpr (Loop::uses_types) types_[i] = other.type;
    if constexpr (Loop::uses_scalars) scalars_[i] = other.scalar;
  }

  RUNNEL_DEVICE void add_pair(double (&by_element)[Loop::sums][simd_width], int element, int i,
                              const Loop& loop, Site own) const {
    double sums[Loop::sums];
    for (int s = 0; s < Loop::sums; ++s) sums[s] = by_element[s][element];
    loop.add(sums, {apart_[0][i], apart_[1][i], apart_[2][i]},
             {squared_[i], Loop::uses_root ? inverse_[i] : 0}, own,
             {Loop::uses_types ? types_[i] : 0, Loop::uses_scalars ? scalars_[i] : 0});
    for (int s = 0; s < Loop::sums; ++s) by_element[s][element] = sums[s];
  }

  int count_ = 0;
  double apart_[3][most];
  double squared_[most];
  double inverse_[most];
  double scalars_[most];
  int types_[most];
};

}  // namespace runnel::md::internal
