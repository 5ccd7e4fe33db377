// The kernels of DeviceContext::reduce. No atomic operation takes part, so the order in which terms
// are combined depends only on their number.
#pragma once

#include "runnel/core/reduction.hpp"
#include "runnel/core/views.hpp"

namespace runnel {

using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

namespace internal {

/// Combines term(first), term(first + step) and so on, in one thread.
template <class T, class Term>
KOKKOS_INLINE_FUNCTION T fold(Index first, Index end, int step, const Term& term,
                              Reduction reduction) {
  using Identity = Kokkos::reduction_identity<T>;
  T total = 0;
  if (reduction == Reduction::sum) {
    for (Index i = first; i < end; i += step) total += term(i);
  } else if (reduction == Reduction::min) {
    total = Identity::min();
    for (Index i = first; i < end; i += step) total = smaller<T>(total, term(i));
  } else {
    total = Identity::max();
    for (Index i = first; i < end; i += step) total = larger<T>(total, term(i));
  }
  return total;
}

/// Combines `term(i)` over the range, with all of the team's threads.
template <class T, class Term>
KOKKOS_INLINE_FUNCTION T reduce_in_team(const Team& team, Range range, const Term& term,
                                        Reduction reduction = Reduction::sum) {
  T total = fold<T>(range.begin + team.team_rank(), range.end, team.team_size(), term, reduction);
  if (reduction == Reduction::sum) team.team_reduce(Kokkos::Sum<T>(total));
  if (reduction == Reduction::min) team.team_reduce(Kokkos::Min<T>(total));
  if (reduction == Reduction::max) team.team_reduce(Kokkos::Max<T>(total));
  return total;
}

/// Cuts `count` terms into equal parts, one for each row of `results`, and gives a team to each
/// part of each column.
template <class T, class Term>
struct ReduceParts {
  Index count;
  Term term;
  MatrixView<T> results;
  Reduction reduction;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const Index parts = rows_of(results);
    const Index part = team.league_rank() % parts;
    const Index column = team.league_rank() / parts;
    const T total = reduce_in_team<T>(
        team, {count * part / parts, count * (part + 1) / parts},
        [&](Index i) { return term(i, column); }, reduction);
    if (team.team_rank() == 0) results(part, column) = total;
  }
};

template <class Term>
struct OneColumn {
  Term term;

  KOKKOS_INLINE_FUNCTION auto operator()(Index i, Index /*column*/) const { return term(i); }
};

}  // namespace internal
}  // namespace runnel
