// Merging and sorting the columns that a row is given, in a time that follows their number and not
// the matrix's width.
//
// A *source* is called as `source(team, row, mark)`, and calls `mark(column)` for each block of the
// row, as often as it likes. Marks that lie close together go into a bitmap in shared memory. Those
// that lie far apart are sorted there.
#pragma once

#include <climits>

#include "runnel/blocksparse/matrix/teams.hpp"

namespace runnel::blocksparse::internal {

inline constexpr int word_bits = 32;
/// Clearing and reading this many words of a bitmap costs about as much as sorting one mark.
inline constexpr int words_per_mark = 8;

/// How a launch merges its rows.
struct MergerShape {
  int threads;
  int words;         ///< The room in shared memory. A power of two, unless `whole_width`.
  bool whole_width;  ///< Whether every row gets a bitmap of all the columns.
  int columns;

  MergerShape(Index all_columns, double marks_per_row)
      : threads(marks_per_row < threads_per_row ? team_group_size : threads_per_row),
        columns(static_cast<int>(all_columns)) {
    // The largest room is 32 KiB, which every card has.
    const int most_words = 32 * (build::has_gpu ? threads : threads_per_row);
    const int words_of_width = ceil_div(columns, word_bits);
    whole_width = words_of_width <= most_words && words_of_width <= words_per_mark * marks_per_row;
    words = whole_width ? words_of_width : most_words;
  }

  KOKKOS_INLINE_FUNCTION std::size_t shared_bytes() const {
    return round_up(words + threads + 1, 2) * sizeof(std::uint32_t);
  }
};

/// One team's work on one row. It calls `found(row, place, column)` for each distinct column.
template <class Source, class Found>
class RowMerger {
 public:
  KOKKOS_INLINE_FUNCTION RowMerger(const Team& team, const MergerShape& shape, const Source& source,
                                   const Found& found)
      : team_(team),
        shape_(shape),
        source_(source),
        found_(found),
        room_(static_cast<std::uint32_t*>(team.team_shmem().get_shmem(shape.shared_bytes()))),
        run_places_(reinterpret_cast<int*>(room_ + shape.words)) {}

  /// Returns the number of distinct columns.
  KOKKOS_INLINE_FUNCTION int merge() const {
    if (shape_.whole_width) return through_bitmaps(0, shape_.columns);
    Index marks = 0;
    int lowest = INT_MAX;
    int highest = 0;
    source_(team_, row_, [&](int column) {
      ++marks;
      lowest = smaller(lowest, column);
      highest = larger(highest, column);
    });
    marks = over_team(team_, marks);
    if (marks == 0) return 0;
    lowest = over_team(team_, lowest, Reduction::min);
    highest = over_team(team_, highest, Reduction::max);
    const bool far_apart = (highest - lowest) / word_bits > words_per_mark * marks;
    return far_apart && marks <= shape_.words ? through_sorting(static_cast<int>(marks))
                                              : through_bitmaps(lowest, highest + 1);
  }

 private:
  /// Each thread takes a run of the room's entries, so that one scan over the team places them all.
  KOKKOS_INLINE_FUNCTION Range run_of(int thread, int entries) const {
    const int length = ceil_div(entries, threads_);
    return {smaller(thread * length, entries), smaller((thread + 1) * length, entries)};
  }

  /// Sets each run's first place, from `first` on, and then the place after the last run.
  KOKKOS_INLINE_FUNCTION void place_runs(int first, int own_count) const {
    run_places_[thread_] = first + (build::has_gpu ? team_.team_scan(own_count) : 0);
    if (thread_ == threads_ - 1) run_places_[threads_] = run_places_[thread_] + own_count;
    team_.team_barrier();
  }

  /// Columns that span more than the room are covered by several windows, with no empty one.
  KOKKOS_INLINE_FUNCTION int through_bitmaps(int first, int end) const {
    int total = 0;
    while (first < end) {
      const int words = smaller(ceil_div(end - first, word_bits), shape_.words);
      const int beyond = first + words * word_bits;
      const Range own = run_of(thread_, words);
      for (Index word = own.begin; word < own.end; ++word) room_[word] = 0;
      team_.team_barrier();

      int next = end;
      source_(team_, row_, [&](int column) {
        if (column >= beyond) next = smaller(next, column);
        if (column < first || column >= beyond) return;
        const auto bit = static_cast<unsigned>(column - first);
        set_bits_in_team(room_[bit / word_bits], 1U << (bit % word_bits));
      });
      team_.team_barrier();

      int count = 0;
      for (Index word = own.begin; word < own.end; ++word)
        count += backend::count_bits(room_[word]);
      place_runs(total, count);
      for (int run = thread_ / team_group_size; run < threads_; run += threads_ / team_group_size) {
        if (run_places_[run] == run_places_[run + 1]) continue;
        list_bits(run_of(run, words), run_places_[run], first);
      }
      total = run_places_[threads_];
      team_.team_barrier();
      first = beyond < end ? over_team(team_, next, Reduction::min) : end;
    }
    return total;
  }

  /// A group's threads share each word, so that they write side by side.
  KOKKOS_INLINE_FUNCTION void list_bits(Range words, int place, int first_column) const {
    for (auto word = static_cast<int>(words.begin); word < words.end; ++word) {
      const std::uint32_t bits = room_[word];
      for (int bit = thread_ % team_group_size; bit < word_bits && bits >> bit != 0;
           bit += team_group_size) {
        if ((bits >> bit & 1U) == 0) continue;
        found_(row_, place + backend::count_bits(bits & ((1U << bit) - 1)),
               first_column + word * word_bits + bit);
      }
      place += backend::count_bits(bits);
    }
  }

  KOKKOS_INLINE_FUNCTION int through_sorting(int marks) const {
    int padded = 1;
    while (padded < marks) padded *= 2;
    for (int i = marks + thread_; i < padded; i += threads_) room_[i] = UINT_MAX;
    int& listed = run_places_[0];
    if (thread_ == 0) listed = 0;
    team_.team_barrier();
    source_(team_, row_, [&](int column) { room_[fetch_add_in_team(listed, 1)] = column; });
    team_.team_barrier();
    sort_bitonically(padded);

    const Range own = run_of(thread_, marks);
    const auto is_new = [&](Index i) { return i == 0 || room_[i] != room_[i - 1]; };
    int count = 0;
    for (Index i = own.begin; i < own.end; ++i) count += is_new(i) ? 1 : 0;
    place_runs(0, count);
    int place = run_places_[thread_];
    for (Index i = own.begin; i < own.end; ++i) {
      if (is_new(i)) found_(row_, place++, static_cast<int>(room_[i]));
    }
    return run_places_[threads_];
  }

  KOKKOS_INLINE_FUNCTION void sort_bitonically(int entries) const {
    for (int length = 2; length <= entries; length *= 2) {
      for (int distance = length / 2; distance > 0; distance /= 2) {
        for (int pair = thread_; pair < entries / 2; pair += threads_) {
          const int left = 2 * pair - (pair & (distance - 1));
          const std::uint32_t one = room_[left];
          const std::uint32_t other = room_[left + distance];
          const bool ascends = (left & length) == 0;
          room_[ascends ? left : left + distance] = smaller(one, other);
          room_[ascends ? left + distance : left] = larger(one, other);
        }
        team_.team_barrier();
      }
    }
  }

  const Team& team_;
  const MergerShape& shape_;
  const Source& source_;
  const Found& found_;
  std::uint32_t* room_;
  int* run_places_;
  int row_ = team_.league_rank();
  int thread_ = team_.team_rank();
  int threads_ = team_.team_size();
};

/// Calls `found(row, place, column)` for each row's columns, and `counted(row, count)` after them.
template <class Source, class Found, class Counted>
void merge_rows(DeviceContext& device, const Source& source, Index rows, MergerShape shape,
                const Found& found, const Counted& counted) {
  Kokkos::parallel_for(
      "merge rows",
      device.teams(rows, shape.threads).set_scratch_size(0, Kokkos::PerTeam(shape.shared_bytes())),
      KOKKOS_LAMBDA(const Team& team) {
        const int count = RowMerger<Source, Found>(team, shape, source, found).merge();
        if (team.team_rank() == 0) counted(team.league_rank(), count);
      });
}

}  // namespace runnel::blocksparse::internal
