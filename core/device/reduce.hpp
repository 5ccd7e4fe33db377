// The kernels of DeviceContext::reduce. No atomic operation takes part, so the order in which terms
// are combined depends only on their number.
#pragma once

#include "runnel/core/reduction.hpp"
#include "runnel/core/views.hpp"

namespace runnel {

using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

namespace internal {

/// Combines `term(i)` over the range, with all of the team's threads.
template <class T, class Term>
KOKKOS_INLINE_FUNCTION T reduce_in_team(const Team& team, Range range, const Term& term,
                                        Reduction reduction = Reduction::sum) {
  const auto threads = Kokkos::TeamThreadRange(team, range.begin, range.end);
  T total{};
  if (reduction == Reduction::sum) {
    Kokkos::parallel_reduce(
        threads, [&](Index i, T& own) { own += term(i); }, total);
  } else if (reduction == Reduction::min) {
    Kokkos::parallel_reduce(
        threads, [&](Index i, T& own) { own = smaller<T>(own, term(i)); }, Kokkos::Min<T>(total));
  } else {
    Kokkos::parallel_reduce(
        threads, [&](Index i, T& own) { own = larger<T>(own, term(i)); }, Kokkos::Max<T>(total));
  }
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

/// The same on the host's calling thread, since waking the others costs more than a short loop.
template <class T, class Term>
T reduce_serially(Index count, const Term& term, Reduction reduction) {
  using Identity = Kokkos::reduction_identity<T>;
  const auto fold = [&](T total, auto combine) {
    for (Index i = 0; i < count; ++i) total = combine(total, static_cast<T>(term(i)));
    return total;
  };
  if (reduction == Reduction::sum) return fold(0, [](T a, T b) { return a + b; });
  if (reduction == Reduction::min)
    return fold(Identity::min(), [](T a, T b) { return smaller(a, b); });
  return fold(Identity::max(), [](T a, T b) { return larger(a, b); });
}

}  // namespace internal
}  // namespace runnel
