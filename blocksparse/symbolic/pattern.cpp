// One pass over the rows counts their blocks, and a second lists them.
#include "runnel/blocksparse/symbolic/pattern.hpp"

#include "runnel/blocksparse/symbolic/row_merger.hpp"

namespace runnel::blocksparse::internal {
namespace {

struct ProductSource {
  Operands operands;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, int row, const Mark& mark) const {
    operands.for_each_block_of_a(
        team, {row, row + 1}, [&](const Partners& partners, int start, int step) {
          partners.for_each(start, step, [&](Index, int column) { mark(column); });
        });
  }
};

struct DepthSource {
  Depths depths;
  Triangle triangle;
  int columns;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, int row, const Mark& mark) const {
    if (!depths.rows.has(row)) return;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, triangle.first_column(row), columns),
                         [&](int column) {
                           if (depths(row, column) > 0) mark(column);
                         });
  }
};

/// Compressed rows, whose columns may be in any order.
struct ListSource {
  VectorView<const Index> starts;
  VectorView<const int> columns;

  template <class Mark>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, int row, const Mark& mark) const {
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
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, int row, const Mark& mark) const {
    source(team, row, mark);
    if (with_matrix) matrix(team, row, mark);
  }
};

auto list_of(const Pattern& pattern) {
  return bundle<ListSource>(in(pattern.row_starts), in(pattern.columns));
}

double marks_per_row(Index marks, Index rows) {
  return static_cast<double>(marks) / static_cast<double>(larger<Index>(rows, 1));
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
void count_blocks(DeviceContext& device, Source source, MergerShape shape,
                  VectorView<Index> row_starts) {
  merge_rows(device, source, rows_of(row_starts) - 1, shape, Ignore{}, StoreCount{row_starts});
  device.prefix_sums("row starts", row_starts, row_starts);
}

template <class Source>
void list_blocks(DeviceContext& device, Source source, MergerShape shape, StoreBlock store) {
  merge_rows(device, source, rows_of(store.row_starts) - 1, shape, store, Ignore{});
}

template <class Source, class... Arguments>
Pattern list_pattern(Runtime& runtime, const Bundle<Source, Arguments...>& source,
                     const MergerShape& shape, const Vector<Index>& row_starts, Index blocks) {
  Pattern pattern = make_pattern(runtime, row_starts, blocks);
  index_lane(runtime).submit(
      "list blocks", list_blocks<Source>, source, shape,
      bundle<StoreBlock>(in(row_starts), out(pattern.rows), out(pattern.columns)));
  return pattern;
}

template <class Source, class... Arguments>
Pattern find_pattern(Runtime& runtime, const Bundle<Source, Arguments...>& source,
                     const MergerShape& shape, Index rows) {
  auto lane = index_lane(runtime);
  const auto row_starts = runtime.vector<Index>("row starts", rows + 1);
  lane.submit("count blocks", count_blocks<Source>, source, shape, out(row_starts));
  return list_pattern(runtime, source, shape, row_starts, lane.download_last(row_starts));
}

template <class Source, class... Arguments>
Pattern find_union(Runtime& runtime, const Bundle<Source, Arguments...>& source,
                   double marks_of_source, const BlockMatrix& matrix, bool with_matrix) {
  const Index rows = matrix.row_blocking.count();
  const double marks = marks_of_source + marks_per_row(with_matrix ? matrix.blocks() : 0, rows);
  return find_pattern(runtime,
                      bundle<UnionSource<Source>>(source, list_of(matrix.pattern), with_matrix),
                      MergerShape(matrix.column_blocking.count(), marks), rows);
}

/// A counting sort. `starts` must start at zero.
void group_by_row(DeviceContext& device, VectorView<const int> rows, VectorView<const int> columns,
                  VectorView<Index> starts, VectorView<int> places, VectorView<int> grouped) {
  device.for_each(
      "count rows", rows_of(rows),
      KOKKOS_LAMBDA(Index i) { places(i) = static_cast<int>(fetch_add(starts(rows(i)), 1)); });
  device.prefix_sums("row starts", starts, starts);
  device.for_each(
      "group by row", rows_of(rows),
      KOKKOS_LAMBDA(Index i) { grouped(starts(rows(i)) + places(i)) = columns(i); });
}

void find_blocks(DeviceContext& device, Structure matrix, VectorView<const int> rows,
                 VectorView<const int> columns, VectorView<Index> blocks) {
  device.for_each(
      "find blocks", rows_of(blocks),
      KOKKOS_LAMBDA(Index i) { blocks(i) = matrix.find(rows(i), columns(i)); });
}

}  // namespace

Pattern product_pattern(Runtime& runtime, const Factors& factors, const BlockMatrix& c,
                        bool with_c) {
  return find_union(runtime, bundle<ProductSource>(operands_of(factors)), products_per_row(factors),
                    c, with_c);
}

Pattern product_pattern(Runtime& runtime, const Factors& factors, const DepthTable& table,
                        const BlockMatrix& c, bool with_c) {
  const auto columns = static_cast<int>(c.column_blocking.count());
  const auto source =
      bundle<DepthSource>(depths_of(table), bundle<Triangle>(in(factors.first_columns)), columns);
  return find_union(runtime, source, columns, c, with_c);
}

Pattern union_pattern(Runtime& runtime, const Pattern& one, const BlockMatrix& other) {
  const double marks = marks_per_row(one.columns.size(), other.row_blocking.count());
  return find_union(runtime, list_of(one), marks, other, true);
}

Pattern transposed_pattern(Runtime& runtime, const BlockMatrix& matrix) {
  return pattern_of_list(runtime, matrix.pattern.columns, matrix.pattern.rows,
                         matrix.column_blocking.count(), matrix.row_blocking.count(),
                         Repeats::none);
}

Pattern pattern_of_list(Runtime& runtime, const Vector<int>& rows, const Vector<int>& columns,
                        Index row_count, Index column_count, Repeats repeats) {
  auto lane = index_lane(runtime);
  const auto starts = runtime.vector<Index>("row starts", row_count + 1);
  const auto places = runtime.vector<int>("places", rows.size());
  const auto unsorted = runtime.vector<int>("unsorted columns", rows.size());
  lane.fill(starts, 0);
  lane.submit("group by row", group_by_row, in(rows), in(columns), inout(starts), out(places),
              out(unsorted));
  const auto source = bundle<ListSource>(in(starts), in(unsorted));
  const MergerShape shape(column_count, marks_per_row(rows.size(), row_count));
  return repeats == Repeats::none ? list_pattern(runtime, source, shape, starts, rows.size())
                                  : find_pattern(runtime, source, shape, row_count);
}

Vector<Index> blocks_at(Runtime& runtime, const BlockMatrix& matrix, const Vector<int>& rows,
                        const Vector<int>& columns) {
  auto blocks = runtime.vector<Index>("found blocks", rows.size());
  index_lane(runtime).submit("find blocks", find_blocks, structure_of(matrix), in(rows),
                             in(columns), out(blocks));
  return blocks;
}

}  // namespace runnel::blocksparse::internal
