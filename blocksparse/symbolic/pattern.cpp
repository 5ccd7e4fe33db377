// A row's columns are marked in a bitmap in shared memory, which both merges and sorts them. One
// pass counts the bits, and a second lists them.
#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse::internal {
namespace {

constexpr int word_bits = 32;
/// The bitmap takes at most 32 KiB, which every card has. A wider matrix is covered by several
/// windows.
constexpr Index most_words = 8192;

// A source calls `mark(column)` for each block of a row, as often as it likes.

struct ProductSource {
  Operands operands;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, Index row, const Mark& mark) const {
    operands.for_each_product(team, row,
                              [&](Index, Index b_block) { mark(operands.b.columns(b_block)); });
  }
};

struct DepthSource {
  Depths depths;
  int columns;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, Index row, const Mark& mark) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns), [&](int column) {
      if (depths(row, column) > 0) mark(column);
    });
  }
};

/// Compressed rows, whose columns may be in any order.
struct ListSource {
  VectorView<const Index> starts;
  VectorView<const int> columns;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, Index row, const Mark& mark) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, starts(row), starts(row + 1)),
                         [&](Index entry) { mark(columns(entry)); });
  }
};

/// The blocks of another source, and those of a matrix if `with_matrix`.
template <class Source>
struct UnionSource {
  Source source;
  ListSource matrix;
  bool with_matrix;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, Index row, const Mark& mark) const {
    source(team, row, mark);
    if (with_matrix) matrix(team, row, mark);
  }
};

auto list_of(const BlockMatrix& matrix) {
  return bundle<ListSource>(in(matrix.pattern.row_starts), in(matrix.pattern.columns));
}

/// Calls `found(place, bit)` for each bit that is set in these words, with places from `place` on.
/// A group's threads share each word, so that they write side by side.
template <class Found>
KOKKOS_INLINE_FUNCTION void list_bits(const std::uint32_t* bitmap, Range words, int place,
                                      int member, const Found& found) {
  for (Index word = words.begin; word < words.end; ++word) {
    const std::uint32_t bits = bitmap[word];
    for (int bit = member; bit < word_bits && bits >> bit != 0; bit += backend::group_size) {
      if ((bits >> bit & 1U) == 0) continue;
      found(place + backend::count_bits(bits & ((1U << bit) - 1)), word * word_bits + bit);
    }
    place += backend::count_bits(bits);
  }
}

/// Calls `found(row, place, column)` for each row's columns, and `counted(row, count)` after them.
template <class Source, class Found, class Counted>
void scan_rows(DeviceContext& device, const Source& source, Index rows, Index columns,
               const Found& found, const Counted& counted) {
  const auto words = static_cast<int>(smaller(ceil_div<Index>(columns, word_bits), most_words));
  const std::size_t shared_bytes = round_up(words + threads_per_row + 1, 2) * sizeof(std::uint32_t);
  Kokkos::parallel_for(
      "scan rows",
      device.teams(rows, threads_per_row).set_scratch_size(0, Kokkos::PerTeam(shared_bytes)),
      KOKKOS_LAMBDA(const Team& team) {
        auto* bitmap = static_cast<std::uint32_t*>(team.team_shmem().get_shmem(shared_bytes));
        auto* run_places = reinterpret_cast<int*>(bitmap + words);
        const int row = team.league_rank();
        const int thread = team.team_rank();
        const int runs = team.team_size();
        // Each thread counts a run of words, so that one scan over the team places them all.
        const auto words_of = [words, length = ceil_div(words, runs)](int run) {
          return Range{smaller(run * length, words), smaller((run + 1) * length, words)};
        };
        const Range own = words_of(thread);
        int total = 0;
        for (Index window = 0; window < columns; window += Index{words} * word_bits) {
          for (Index word = own.begin; word < own.end; ++word) bitmap[word] = 0;
          team.team_barrier();
          source(team, row, [&](int column) {
            const Index bit = column - window;
            if (bit < 0 || bit / word_bits >= words) return;
            Kokkos::atomic_fetch_or(&bitmap[bit / word_bits], 1U << (bit % word_bits));
          });
          team.team_barrier();

          int count = 0;
          for (Index word = own.begin; word < own.end; ++word)
            count += backend::count_bits(bitmap[word]);
          run_places[thread] = total + team.team_scan(count);
          if (thread == runs - 1) run_places[runs] = run_places[thread] + count;
          team.team_barrier();

          constexpr int group_size = backend::group_size;
          for (int run = thread / group_size; run < runs; run += runs / group_size) {
            if (run_places[run] == run_places[run + 1]) continue;
            list_bits(
                bitmap, words_of(run), run_places[run], thread % group_size,
                [&](int place, Index bit) { found(row, place, static_cast<int>(window + bit)); });
          }
          total = run_places[runs];
          team.team_barrier();
        }
        if (thread == 0) counted(row, total);
      });
}

struct Ignore {
  template <class... Anything>
  KOKKOS_INLINE_FUNCTION void operator()(Anything... /*anything*/) const {}
};

struct StoreCount {
  VectorView<Index> counts;
  KOKKOS_INLINE_FUNCTION void operator()(int row, int count) const { counts(row) = count; }
};

struct StoreBlock {
  VectorView<const Index> row_starts;
  VectorView<int> rows;
  VectorView<int> columns;

  KOKKOS_INLINE_FUNCTION void operator()(int row, int place, int column) const {
    rows(row_starts(row) + place) = row;
    columns(row_starts(row) + place) = column;
  }
};

template <class Source>
void count_blocks(DeviceContext& device, Source source, Index columns,
                  VectorView<Index> row_starts) {
  scan_rows(device, source, rows_of(row_starts) - 1, columns, Ignore{}, StoreCount{row_starts});
  device.prefix_sums("row starts", row_starts, row_starts);
}

template <class Source>
void list_blocks(DeviceContext& device, Source source, Index columns, StoreBlock store) {
  scan_rows(device, source, rows_of(store.row_starts) - 1, columns, store, Ignore{});
}

template <class Source, class... Arguments>
Pattern list_pattern(Runtime& runtime, const Bundle<Source, Arguments...>& source, Index columns,
                     const Vector<Index>& row_starts, Index blocks) {
  Pattern pattern = make_pattern(runtime, row_starts, blocks);
  index_lane(runtime).submit(
      "list blocks", list_blocks<Source>, source, columns,
      bundle<StoreBlock>(in(row_starts), out(pattern.rows), out(pattern.columns)));
  return pattern;
}

template <class Source, class... Arguments>
Pattern find_pattern(Runtime& runtime, const Bundle<Source, Arguments...>& first,
                     const BlockMatrix& matrix, bool with_matrix) {
  const auto source = bundle<UnionSource<Source>>(first, list_of(matrix), with_matrix);
  auto lane = index_lane(runtime);
  const Index columns = matrix.column_blocking.count();
  const auto row_starts = runtime.vector<Index>("row starts", matrix.row_blocking.count() + 1);
  lane.submit("count blocks", count_blocks<UnionSource<Source>>, source, columns, out(row_starts));
  return list_pattern(runtime, source, columns, row_starts, lane.download_last(row_starts));
}

/// Groups the blocks by column with a counting sort. `starts` must start at zero.
void group_by_column(DeviceContext& device, Structure matrix, VectorView<Index> starts,
                     VectorView<int> places, VectorView<int> rows) {
  device.for_each(
      "count columns", rows_of(rows), KOKKOS_LAMBDA(Index block) {
        places(block) =
            static_cast<int>(Kokkos::atomic_fetch_add(&starts(matrix.columns(block)), Index{1}));
      });
  device.prefix_sums("column starts", starts, starts);
  device.for_each(
      "group by column", rows_of(rows), KOKKOS_LAMBDA(Index block) {
        rows(starts(matrix.columns(block)) + places(block)) = matrix.rows(block);
      });
}

}  // namespace

Pattern product_pattern(Runtime& runtime, const Factors& factors, const BlockMatrix& c,
                        bool with_c) {
  return find_pattern(runtime, bundle<ProductSource>(operands_of(factors)), c, with_c);
}

Pattern product_pattern(Runtime& runtime, const DepthTable& table, const BlockMatrix& c,
                        bool with_c) {
  const auto columns = static_cast<int>(c.column_blocking.count());
  return find_pattern(runtime, bundle<DepthSource>(depths_of(table), columns), c, with_c);
}

Pattern union_pattern(Runtime& runtime, const BlockMatrix& one, const BlockMatrix& other) {
  return find_pattern(runtime, list_of(one), other, true);
}

Pattern transposed_pattern(Runtime& runtime, const BlockMatrix& matrix) {
  auto lane = index_lane(runtime);
  const auto starts = runtime.vector<Index>("row starts", matrix.column_blocking.count() + 1);
  const auto places = runtime.vector<int>("places", matrix.blocks());
  const auto unsorted = runtime.vector<int>("unsorted columns", matrix.blocks());
  lane.fill(starts, 0);
  lane.submit("group by column", group_by_column, structure_of(matrix), inout(starts), out(places),
              out(unsorted));
  return list_pattern(runtime, bundle<ListSource>(in(starts), in(unsorted)),
                      matrix.row_blocking.count(), starts, matrix.blocks());
}

}  // namespace runnel::blocksparse::internal
