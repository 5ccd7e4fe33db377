#pragma once

#include "runnel/hpl/panel/panel.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// A block posts its candidate's magnitude, its position, and the row's 32 values in the leaf.
inline constexpr int mailboxes_per_block = 2 + 32;

/// Factors a Leaf in one launch, with `Rows` rows of `Width` columns in each thread's registers.
///
/// The time for a column is latency: every block posts its best row, then reads the others'. Rows
/// never move between threads. Each carries its position, and is stored there at the end.
/// It computes in double precision whatever is stored, since the arithmetic is not what it waits
/// for.
template <class Real, int Width, int Rows>
struct RegisterLeaf : Leaf<Real> {
  using Block = backend::Block;
  using Leaf<Real>::panel;
  using Leaf<Real>::pivots;
  using Leaf<Real>::mailboxes;
  using Leaf<Real>::first_row;
  using Leaf<Real>::begin;
  using Leaf<Real>::end;
  using Leaf<Real>::solved_end;

  static constexpr int width = Width;
  static constexpr int max_threads = 512;
  static constexpr int min_blocks = 1;
  static constexpr int rows_per_block = max_threads * Rows;
  static constexpr int group_size = 32;
  static constexpr int groups = max_threads / group_size;

  struct Shared {
    double pivot_rows[Width][Width + 1];
    Candidate group_best[groups];
    int pivot_positions[Width];
  };

  RUNNEL_DEVICE void operator()(Block block) const {
    Shared& shared = *block.template shared<Shared>();
    const int columns = end - begin;
    Real* corner = &panel(begin, Index{begin});
    const auto stride = static_cast<Index>(panel.stride(1));

    double a[Rows][Width];
    int position[Rows];
    RUNNEL_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Index row = (block.index() * Rows + r) * max_threads + block.thread();
      position[r] = row < rows_of(panel) - begin ? static_cast<int>(row) : -1;
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) {
        a[r][j] = position[r] >= 0 && j < columns ? corner[row + j * stride] : 0;
      }
    }

    factor_from<0>(block, shared, a, position);

    RUNNEL_UNROLL
    for (int r = 0; r < Rows; ++r) {
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) {
        if (position[r] >= 0 && j < columns) corner[position[r] + j * stride] = a[r][j];
      }
    }
    if (block.index() == 0 && block.thread() < columns) {
      pivots(begin + block.thread()) = first_row + begin + shared.pivot_positions[block.thread()];
    }
    finish_other_columns(block, shared);
  }

  /// Clang would not unroll a loop of this size, and the rows would then leave the registers.
  template <int Column>
  RUNNEL_DEVICE void factor_from(Block block, Shared& shared, double (&a)[Rows][Width],
                                 int (&position)[Rows]) const {
    if (Column < end - begin) {
      offer_best_row(block, shared, Column, a, position);
      if (block.thread() < group_size) fetch_pivot_row(block, shared, Column);
      block.barrier();
      eliminate(shared, Column, a, position);
    }
    if constexpr (Column + 1 < Width) factor_from<Column + 1>(block, shared, a, position);
  }

  RUNNEL_DEVICE std::uint32_t round(int c) const { return first_row + begin + c + 1; }

  /// Two sets suffice: a block gets two columns ahead only after all have finished with the first.
  RUNNEL_DEVICE backend::Mailbox* mailboxes_of(Index block, int c) const {
    return &mailboxes((2 * block + round(c) % 2) * mailboxes_per_block);
  }

  static RUNNEL_DEVICE Candidate best_in_group(Candidate own) {
    constexpr int nowhere = Candidate::nowhere;
    const auto high = static_cast<std::uint32_t>(own.magnitude >> 32);
    const std::uint32_t best_high = Block::group_max(high);
    const std::uint32_t best_low =
        Block::group_max(high == best_high ? static_cast<std::uint32_t>(own.magnitude) : 0);
    const std::uint64_t best = std::uint64_t{best_high} << 32 | best_low;
    const std::uint32_t earliness = own.magnitude == best ? nowhere - own.position : 0;
    return {best, nowhere - static_cast<int>(Block::group_max(earliness))};
  }

  RUNNEL_DEVICE void offer_best_row(Block block, Shared& shared, int c,
                                    const double (&a)[Rows][Width],
                                    const int (&position)[Rows]) const {
    Candidate best;
    RUNNEL_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Candidate own{backend::bit_cast<std::uint64_t>(fabs(a[r][c])), position[r]};
      if (position[r] >= c && own.beats(best)) best = own;
    }
    best = best_in_group(best);
    if (block.thread() % group_size == 0) shared.group_best[block.thread() / group_size] = best;
    block.barrier();
    best = best_in_group(shared.group_best[block.thread() % groups]);

    backend::Mailbox* outbox = mailboxes_of(block.index(), c);
    if (block.thread() == 0) {
      outbox[0].post(best.magnitude, round(c));
      outbox[1].post(Index{best.position}, round(c));
    }
    RUNNEL_UNROLL
    for (int r = 0; r < Rows; ++r) {
      if (position[r] != best.position) continue;
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) outbox[2 + j].post(a[r][j], round(c));
    }
    // Before Volta, a thread that waits for a mailbox can keep its own group from posting to it.
    block.group_barrier();
  }

  RUNNEL_DEVICE void fetch_pivot_row(Block block, Shared& shared, int c) const {
    const int member = block.thread();
    Candidate best;
    std::uint32_t owner = 0;
    for (int other = member; other < block.count(); other += group_size) {
      const backend::Mailbox* inbox = mailboxes_of(other, c);
      backend::Mailbox::Letter magnitude;
      backend::Mailbox::Letter where;
      do {
        magnitude = inbox[0].peek();
        where = inbox[1].peek();
      } while (!magnitude.is_of(round(c)) || !where.is_of(round(c)));
      const Candidate offer{magnitude.open<std::uint64_t>(), static_cast<int>(where.open<Index>())};
      if (offer.beats(best)) {
        best = offer;
        owner = other;
      }
    }
    const int winner = best_in_group(best).position;
    owner = Block::group_max(best.position == winner ? owner : 0);
    if (member < Width) {
      shared.pivot_rows[c][member] =
          mailboxes_of(owner, c)[2 + member].template await<double>(round(c));
    }
    if (member == 0) shared.pivot_positions[c] = winner;
  }

  static RUNNEL_DEVICE void eliminate(const Shared& shared, int c, double (&a)[Rows][Width],
                                      int (&position)[Rows]) {
    const int winner = shared.pivot_positions[c];
    const double pivot = shared.pivot_rows[c][c];
    RUNNEL_UNROLL
    for (int r = 0; r < Rows; ++r) {
      position[r] = position[r] == winner ? c : position[r] == c ? winner : position[r];
      if (position[r] <= c || pivot == 0) continue;
      a[r][c] /= pivot;
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) {
        if (j > c) a[r][j] -= a[r][c] * shared.pivot_rows[c][j];
      }
    }
  }

  /// A group takes a few columns at a time, with a thread for each of the leaf's top rows. Every
  /// block has seen all the pivot rows, so it holds L11 already.
  RUNNEL_DEVICE void finish_other_columns(Block block, const Shared& shared) const {
    constexpr int batch = 8;
    const int swaps = end - begin;
    const int member = block.thread() % group_size;
    const bool has_row = member < swaps;
    const auto pivot = [&](int c) { return shared.pivot_positions[c]; };
    const int source = source_of(member, swaps, pivot);
    const int destination = destination_of(member, swaps, pivot);

    const int others = panel.extent_int(1) - swaps;
    const auto all_groups = static_cast<int>(block.count()) * groups;
    const auto group = static_cast<int>(block.index()) * groups + block.thread() / group_size;
    for (int first = group; first < others; first += batch * all_groups) {
      const auto column = [&](int b) -> Index {
        const int other = first + b * all_groups;
        return other < begin ? other : other + swaps;
      };
      const auto in_use = [&](int b) { return has_row && column(b) < panel.extent_int(1); };
      double arriving[batch];
      double leaving[batch];
      RUNNEL_UNROLL
      for (int b = 0; b < batch; ++b) {
        arriving[b] = in_use(b) ? panel(begin + source, column(b)) : 0;
        leaving[b] = in_use(b) ? panel(begin + member, column(b)) : 0;
      }
      block.group_barrier();
      RUNNEL_UNROLL
      for (int b = 0; b < batch; ++b) {
        if (column(b) >= end && column(b) < solved_end) {
          for (int c = 0; c < swaps; ++c) {
            const double known = Block::from_member(arriving[b], c);
            if (has_row && member > c) arriving[b] -= shared.pivot_rows[member][c] * known;
          }
        }
        if (!in_use(b)) continue;
        panel(begin + member, column(b)) = arriving[b];
        if (destination >= swaps) panel(begin + destination, column(b)) = leaving[b];
      }
    }
  }
};

}  // namespace runnel::hpl::internal
