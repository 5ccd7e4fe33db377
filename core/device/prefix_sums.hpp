// The kernels of DeviceContext::prefix_sums.
#pragma once

#include "runnel/backends/build_info.hpp"
#include "runnel/core/device/reduce.hpp"

namespace runnel::internal {

template <class T, class Term>
struct PrefixSums {
  using value_type = T;

  VectorView<T> sums;
  Term term;

  KOKKOS_INLINE_FUNCTION void operator()(Index i, T& sum, bool is_final) const {
    const T own = i + 1 < rows_of(sums) ? static_cast<T>(term(i)) : 0;
    if (is_final) sums(i) = sum;
    sum += own;
  }
};

/// Kokkos' scan takes two launches, so a single team finishes a short one sooner.
template <class T, class Term>
struct ShortPrefixSums {
  static constexpr int team_size = 512;
  static constexpr Index most_terms = Index{32} * team_size;

  PrefixSums<T, Term> scan;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const Index share = ceil_div<Index>(rows_of(scan.sums), team.team_size());
    const Index begin = share * team.team_rank();
    const Index end = smaller(begin + share, rows_of(scan.sums));
    T sum = 0;
    if constexpr (build::has_gpu) {
      for (Index i = begin; i < end; ++i) scan(i, sum, false);
      sum = team.team_scan(sum);
    }
    for (Index i = begin; i < end; ++i) scan(i, sum, true);
  }
};

}  // namespace runnel::internal
