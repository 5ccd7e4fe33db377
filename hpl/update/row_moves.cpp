#include "runnel/hpl/update/row_moves.hpp"

#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {
namespace {

void find_owners(DeviceContext& device, Distribution rows, Index first_row,
                 VectorView<const int> sources, VectorView<RowMove> moves) {
  device.for_each(
      "find owners", rows_of(moves), KOKKOS_LAMBDA(Index i) {
        const auto owner = [&](int row) { return rows.owner_of(first_row + row); };
        const auto local = [&](int row) {
          return static_cast<int>(rows.before(first_row + row) - rows.before(first_row));
        };
        const int rising = sources(i);
        const bool from_below = rising >= rows_of(moves);
        const int sinking = from_below ? sources(rising) : 0;
        moves(i) = {owner(rising),       local(rising),
                    static_cast<int>(i), from_below ? owner(sinking) : -1,
                    local(sinking),      0};
      });
}

/// Which message a sinking row travels in: to a process row, then from one. -1 is none of ours.
KOKKOS_INLINE_FUNCTION int sinking_message(const Distribution& rows, const RowMove& move) {
  if (move.sinking_owner < 0 || move.sinking_owner == move.rising_owner) return -1;
  if (move.sinking_owner == rows.own) return move.rising_owner;
  return move.rising_owner == rows.own ? rows.owners + move.sinking_owner : -1;
}

/// How many of the moves pass the test, counted by a whole team.
template <class Moves, class Test>
KOKKOS_INLINE_FUNCTION int count_moves(const Team& team, const Moves& moves, const Test& test) {
  const auto passes = [&](Index k) { return test(moves(k), k) ? 1 : 0; };
  const int count = runnel::internal::reduce_in_team<int>(team, {0, rows_of(moves)}, passes);
  team.team_barrier();
  return count;
}

constexpr int threads_per_count = 64;

/// A slot is the number of rows that go before, so both ends of a message agree on its order.
void find_slots(DeviceContext& device, Distribution rows, VectorView<RowMove> moves) {
  Kokkos::parallel_for(
      "find slots", device.teams(rows_of(moves), threads_per_count),
      KOKKOS_LAMBDA(const Team& team) {
        const Index i = team.league_rank();
        const int owner = moves(i).rising_owner;
        const int message = sinking_message(rows, moves(i));
        const int rising_slot = count_moves(team, moves, [&](const RowMove& other, Index k) {
          return other.rising_owner < owner || (other.rising_owner == owner && k < i);
        });
        const int sinking_slot = count_moves(team, moves, [&](const RowMove& other, Index k) {
          const int theirs = sinking_message(rows, other);
          return theirs >= 0 && (theirs < message || (theirs == message && k < i));
        });
        if (team.team_rank() != 0) return;
        moves(i).rising_slot = rising_slot;
        moves(i).sinking_slot = sinking_slot;
      });
}

void count_rows(DeviceContext& device, Distribution rows, VectorView<const RowMove> moves,
                VectorView<RowCounts> counts) {
  Kokkos::parallel_for(
      "count rows", device.teams(rows.owners, threads_per_count), KOKKOS_LAMBDA(const Team& team) {
        const int peer = team.league_rank();
        const auto in_message = [&](int message) {
          return count_moves(team, moves, [&](const RowMove& move, Index /*k*/) {
            return sinking_message(rows, move) == message;
          });
        };
        const auto rises = [&](const RowMove& move, Index /*k*/) {
          return move.rising_owner == peer;
        };
        const RowCounts count{count_moves(team, moves, rises), in_message(peer),
                              in_message(rows.owners + peer)};
        if (team.team_rank() == 0) counts(peer) = count;
      });
}

}  // namespace

RowMoves::RowMoves(Runtime& runtime, const Distribution& rows, Index n, Index widest)
    : rows_(rows),
      sources_(runtime.vector<int>("row sources", n)),
      moves_(runtime.vector<RowMove>("row moves", widest)) {
  if (rows.owners > 1) counts_ = runtime.host_vector<RowCounts>("row counts", rows.owners);
}

void RowMoves::find(DeviceLane& lane, const Vector<int>& pivots, Range span, bool in_place) {
  span_ = span;
  lane.submit({"compose swaps", phase::swaps}, compose_swaps, in(pivots.slice(span)),
              out(sources()), span.begin);
  if (in_place) return;
  lane.submit({"find owners", phase::swaps}, find_owners, rows_, span.begin, in(sources()),
              out(moves()));
  if (rows_.owners == 1) return;
  lane.submit({"find slots", phase::swaps}, find_slots, rows_, inout(moves()));
  lane.submit({"count rows", phase::swaps}, count_rows, rows_, in(moves()), out(mapped(counts_)));
}

}  // namespace runnel::hpl::internal
