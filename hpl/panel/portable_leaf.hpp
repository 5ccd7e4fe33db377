#pragma once

#include "runnel/hpl/panel/panel.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// The portable twin of RegisterLeaf. Teams cannot wait for each other, so each column takes a
/// launch. In it every team picks the last column's pivot from all teams' candidates, eliminates
/// with it, and offers its own best row for the next column. Rows move only at the end.
template <class Real>
struct PortableLeaf : Leaf<Real> {
  using Leaf<Real>::panel;
  using Leaf<Real>::pivots;
  using Leaf<Real>::first_row;
  using Leaf<Real>::begin;
  using Leaf<Real>::end;
  using Leaf<Real>::at;

  static constexpr int width = 16;
  static constexpr int threads = 256;

  /// Where one of the leaf's top rows gets its values from, and where its own go.
  struct Move {
    int source;
    int destination;
  };
  // The mailboxes serve as room for `width` moves, and then for two candidates of each team.
  static_assert(larger(sizeof(Candidate), sizeof(Move)) <= sizeof(backend::Mailbox));

  int column = 0;  ///< The one to search, counted from `begin`. Those before it have candidates.

  void factor(DeviceContext& device) {
    const Index teams = smaller(ceil_div<Index>(rows_of(panel) - begin, threads),
                                (rows_of(this->mailboxes) - width) / 2);
    for (column = 0; column <= end - begin; ++column)
      Kokkos::parallel_for("eliminate and search", device.teams(teams, threads), *this);
    device.for_each("swap rows", columns_of(panel), Swaps{*this});
  }

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const int winner = column > 0 ? pick_pivot(team) : 0;
    const auto pivot = [&](int c) { return c == column - 1 ? winner : pivot_of(c); };
    const int pivot_row = source_of(winner, column - 1, pivot);
    Candidate best;
    for (Index row = Index{team.league_rank()} * team.team_size() + team.team_rank();
         row < rows_of(panel) - begin; row += Index{team.league_size()} * team.team_size()) {
      const int position = destination_of(static_cast<int>(row), column, pivot);
      if (position < column) continue;
      const Real value = column > 0 ? eliminate(row, pivot_row) : at(row, 0);
      const Candidate own{backend::bit_cast<std::uint64_t>(fabs(double{value})), position};
      if (own.beats(best)) best = own;
    }
    if (column < end - begin) {
      best = best_in(team, best);
      if (team.team_rank() == 0) candidate_of(team.league_rank(), column) = best;
    } else if (team.league_rank() == 0) {
      for (int row = team.team_rank(); row < column; row += team.team_size())
        move_of(row) = {source_of(row, column, pivot), destination_of(row, column, pivot)};
    }
  }

  KOKKOS_INLINE_FUNCTION int pivot_of(int c) const { return pivots(begin + c) - first_row - begin; }
  KOKKOS_INLINE_FUNCTION Candidate& candidate_of(int team, int c) const {
    return *reinterpret_cast<Candidate*>(this->mailboxes.data() + width + (2 * team + c % 2));
  }
  KOKKOS_INLINE_FUNCTION Move& move_of(int row) const {
    return reinterpret_cast<Move*>(this->mailboxes.data())[row];
  }

  static KOKKOS_INLINE_FUNCTION Candidate best_in(const Team& team, Candidate own) {
    Candidate best = own;
    team.team_reduce(Kokkos::Max<std::uint64_t>(best.magnitude));
    team.team_barrier();  // The next reduction would overwrite what this one still reads.
    if (own.magnitude != best.magnitude) best.position = Candidate::nowhere;
    team.team_reduce(Kokkos::Min<int>(best.position));
    team.team_barrier();
    return best;
  }

  KOKKOS_INLINE_FUNCTION int pick_pivot(const Team& team) const {
    Candidate best;
    for (int other = team.team_rank(); other < team.league_size(); other += team.team_size()) {
      const Candidate offer = candidate_of(other, column - 1);
      if (offer.beats(best)) best = offer;
    }
    const int winner = best_in(team, best).position;
    if (team.league_rank() == 0 && team.team_rank() == 0)
      pivots(begin + column - 1) = first_row + begin + winner;
    return winner;
  }

  /// Returns the row's new value in the column to search. All loads come before the first store,
  /// which they would otherwise wait for.
  KOKKOS_INLINE_FUNCTION Real eliminate(Index row, Index pivot_row) const {
    const Real pivot = at(pivot_row, column - 1);
    const Real multiplier = pivot == 0 ? 0 : at(row, column - 1) / pivot;
    const int rest = end - begin - column;
    Real values[width - 1];
    RUNNEL_UNROLL
    for (int j = 0; j < width - 1; ++j)
      values[j] = j < rest ? at(row, column + j) - multiplier * at(pivot_row, column + j) : 0;
    at(row, column - 1) = multiplier;
    RUNNEL_UNROLL
    for (int j = 0; j < width - 1; ++j) {
      if (j < rest) at(row, column + j) = values[j];
    }
    return values[0];
  }

  /// Applies all of the leaf's swaps to one column of the panel.
  struct Swaps {
    PortableLeaf leaf;

    KOKKOS_INLINE_FUNCTION void operator()(Index j) const {
      const int swaps = leaf.end - leaf.begin;
      Real* const rows = &leaf.panel(leaf.begin, j);
      Move moves[width];
      Real arriving[width];
      Real leaving[width];
      RUNNEL_UNROLL
      for (int row = 0; row < width; ++row) {
        moves[row] = leaf.move_of(smaller(row, swaps - 1));
        arriving[row] = rows[moves[row].source];
        leaving[row] = rows[smaller(row, swaps - 1)];
      }
      RUNNEL_UNROLL
      for (int row = 0; row < width; ++row) {
        if (row >= swaps) break;
        rows[row] = arriving[row];
        if (moves[row].destination >= swaps) rows[moves[row].destination] = leaving[row];
      }
    }
  };
};

}  // namespace runnel::hpl::internal
