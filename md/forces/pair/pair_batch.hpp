// What a loop over pairs is, and how a CPU's vectors run one.
//
// A Loop has `uses_types`, `uses_scalars` and `uses_root`, its `Real` type, and the number of its
// `sums`. For each pair, `between(own, other)` looks up its `Coefficients`, and `add(sums, apart,
// distance, own, other, coefficients)` takes them. A few dozen pairs are summed as Reals, and those
// sums as doubles. Last comes `finish(atom, own, position, sums)`.
#pragma once

#include "runnel/backends/blocks.hpp"
#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

/// For a loop that has nothing to look up by the two types.
struct NoCoefficients {};

template <class Loop, class Real>
RUNNEL_FUNCTION void add_pair(const Loop& loop, Real (&sums)[Loop::sums], Triple<Real> apart,
                              Site<Real> own, Site<Real> other, Math math = Math::tuned) {
  loop.add(sums, apart, Distance<Real>::of(apart.squared(), Loop::uses_root, math), own, other,
           loop.between(own, other));
}

/// Lists are padded with an atom this far off, so that it is beyond every cutoff. Its square is
/// still a finite float.
inline constexpr double far_away = 1e18;

/// Gathers one atom's pairs for SIMD. Each stage is a loop of its own: in one loop, the chain from
/// the square root to the tables would be too long for a core to overlap, and the compiler would
/// not vectorise the look-ups.
template <class Loop, bool KeepsTerms = false>
class PairBatch {
 public:
  using Real = typename Loop::Real;
  static constexpr int most = 128;

  RUNNEL_DEVICE int room() const { return most - count_; }

  /// It keeps the pair if that is within the cutoff, without a branch that a core would mispredict.
  RUNNEL_DEVICE void offer(Triple<Real> apart, unsigned place, Real cutoff2) {
    put(count_, apart, place);
    count_ += apart.squared() >= cutoff2 ? 0 : 1;
  }

  /// `site_at(place)` gives the Site of an atom that was offered, and of place 0.
  template <class SiteAt>
  RUNNEL_DEVICE void add_to(double (&sums)[Loop::sums], const Loop& loop, Site<Real> own,
                            const SiteAt& site_at) {
    const int padded = round_up(count_, +simd_width);
    for (int i = count_; i < padded; ++i) put(i, {Real(far_away), 0, 0}, 0);
    for (int i = 0; looks_up && i < padded; ++i) look_up(i, loop, own, site_at(places_[i]));
    if constexpr (Loop::uses_root) {
      for (int i = 0; i < padded; ++i) inverse_[i] = backend::inverse_sqrt(squared_[i]);
    }
    Real by_element[Loop::sums][simd_width] = {};
    for (int first = 0; first < padded; first += simd_width) {
      RUNNEL_VECTORIZE
      for (int element = 0; element < simd_width; ++element)
        add_element(by_element, element, first + element, loop, own);
    }
    for (int s = 0; s < Loop::sums; ++s) {
      for (int element = 0; element < simd_width; ++element) sums[s] += by_element[s][element];
    }
  }

  /// After `add_to`, calls `visit(place, terms)` with what each pair added to the sums.
  template <class Visit>
  RUNNEL_DEVICE void for_each_pair(const Visit& visit) const {
    for (int i = 0; i < count_; ++i) visit(places_[i], [&](int s) { return terms_[s][i]; });
  }

 private:
  using Coefficients = typename Loop::Coefficients;

  static constexpr int simd_width = 64 / sizeof(Real);
  static constexpr bool looks_up = Loop::uses_types || Loop::uses_scalars;
  /// Coefficients are kept word by word, so that a vector holds one word of several pairs.
  static constexpr std::size_t bytes = sizeof(Coefficients);
  static constexpr int words = bytes / sizeof(Real);
  static_assert(std::is_empty_v<Coefficients> || bytes % sizeof(Real) == 0);

  RUNNEL_DEVICE void put(int i, Triple<Real> apart, unsigned place) {
    for (int axis = 0; axis < 3; ++axis) apart_[axis][i] = apart[axis];
    squared_[i] = apart.squared();
    if constexpr (looks_up || KeepsTerms) places_[i] = place;
  }

  RUNNEL_DEVICE void look_up(int i, const Loop& loop, Site<Real> own, Site<Real> other) {
    if constexpr (Loop::uses_scalars) scalars_[i] = other.scalar;
    if constexpr (words == 0) {
      types_[i] = other.type;
    } else {
      const Coefficients found = loop.between(own, other);
      for (int word = 0; word < words; ++word)
        __builtin_memcpy(&coefficients_[word][i], reinterpret_cast<const Real*>(&found) + word,
                         sizeof(Real));
    }
  }

  RUNNEL_DEVICE Coefficients coefficients(int i) const {
    Coefficients kept;
    for (int word = 0; word < words; ++word)
      __builtin_memcpy(reinterpret_cast<Real*>(&kept) + word, &coefficients_[word][i],
                       sizeof(Real));
    return kept;
  }

  RUNNEL_DEVICE void add_element(Real (&by_element)[Loop::sums][simd_width], int element, int i,
                                 const Loop& loop, Site<Real> own) {
    Real sums[Loop::sums];
    for (int s = 0; s < Loop::sums; ++s) sums[s] = KeepsTerms ? Real(-0.0) : by_element[s][element];
    const Site<Real> other{Loop::uses_types && words == 0 ? types_[i] : 0,
                           Loop::uses_scalars ? scalars_[i] : 0};
    loop.add(sums, {apart_[0][i], apart_[1][i], apart_[2][i]},
             {squared_[i], Loop::uses_root ? inverse_[i] : 0}, own, other, coefficients(i));
    for (int s = 0; s < Loop::sums; ++s) {
      if constexpr (KeepsTerms) terms_[s][i] = sums[s];
      by_element[s][element] = KeepsTerms ? by_element[s][element] + sums[s] : sums[s];
    }
  }

  int count_ = 0;
  Real apart_[3][most];
  Real squared_[most];
  Real inverse_[most];
  Real scalars_[most];
  Real coefficients_[larger(words, 1)][most];
  Real terms_[KeepsTerms ? Loop::sums : 1][most];
  unsigned places_[most];
  int types_[most];
};

}  // namespace runnel::md::internal
