#include "runnel/blocksparse/distribution/routing.hpp"

#include "runnel/blocksparse/distribution/stages.hpp"

namespace runnel::blocksparse::internal {
namespace {

using Word = std::uint32_t;
constexpr int ks_per_word = 32;

/// A column of bits for each peer, with a bit for each k.
struct Masks {
  MatrixView<const Word> words;

  KOKKOS_INLINE_FUNCTION bool has(int peer, Index k) const {
    return (words(k / ks_per_word, peer) >> k % ks_per_word & 1U) != 0;
  }
};

/// `flags` must start at zero.
void mask_ks(DeviceContext& device, VectorView<const int> ks, VectorView<std::uint8_t> flags,
             VectorView<Word> mask) {
  device.for_each(
      "flag ks", rows_of(ks), KOKKOS_LAMBDA(Index block) { flags(ks(block)) = 1; });
  device.for_each(
      "mask ks", rows_of(mask), KOKKOS_LAMBDA(Index word) {
        Word bits = 0;
        for (int bit = 0; bit < ks_per_word; ++bit)
          bits |= Word{flags(word * ks_per_word + bit)} << bit;
        mask(word) = bits;
      });
}

/// The ranks among which one factor's blocks travel.
struct Line {
  Ranks& lane;
  int peers;
  int place;
};

/// For each of the lines that cross `across`, the ks for which it has blocks of a factor.
HostMatrix<Word> masks_of(Runtime& runtime, const Vector<int>& ks, Index k_count, const Line& along,
                          const Line& across) {
  const auto words = ceil_div<Index>(k_count, ks_per_word);
  const auto flags = runtime.vector<std::uint8_t>("flags of ks", words * ks_per_word);
  const auto own = runtime.vector<Word>("mask", words);
  auto masks = runtime.host_matrix<Word>("masks", words, across.peers);
  auto lane = index_lane(runtime);
  lane.fill(flags, 0);
  lane.submit("mask ks", mask_ks, in(ks), inout(flags), out(own));
  lane.copy(own, masks.column(across.place));
  along.lane.all_reduce("mask", masks.column(across.place));  // Each k has one owner, so bits add.
  return masks;
}

Matrix<Word> on_device(Runtime& runtime, const HostMatrix<Word>& masks) {
  auto copy = runtime.matrix<Word>("masks", masks.rows(), masks.columns());
  index_lane(runtime).copy(masks, copy);
  return copy;
}

/// Its bins are those of `Amounts::sent`.
struct ToUsers {
  Side side;
  Masks uses;
  int peers;
  int place;
  VectorView<const int> other_owners;  ///< Who has each k of the other factor, across the line.
  int other_place;

  template <class Put>
  KOKKOS_INLINE_FUNCTION void operator()(int row, int column, const Put& put) const {
    const int k = side == Side::left ? column : row;
    for (int peer = 0; peer < peers; ++peer) {
      if (!uses.has(peer, k)) continue;
      const bool is_all_own = peer == place && other_owners(k) == other_place;
      put((is_all_own ? peers : peer) * k_buckets + bucket_of(k));
    }
  }
};

template <class Router>
Amounts count_amounts(Runtime& runtime, const BlockMatrix& factor, const Router& router,
                      const Line& line) {
  const Index bins = Index{line.peers} * k_buckets;
  const auto sent = runtime.host_vector<Amount>("amounts", bins + k_buckets);
  count_into(runtime, factor, router, sent);
  if (line.peers == 1) return {sent, sent.slice({0, bins}), line.peers, line.place};
  const auto received = runtime.host_vector<Amount>("amounts", bins);
  line.lane.submit("amounts", AllToAll{}, in(sent.slice({0, bins})), out(received));
  return {sent, received, line.peers, line.place};
}

template <class Router>
std::vector<Shipment> list_shipments(Runtime& runtime, const BlockMatrix& factor,
                                     const Router& router, const Amounts& amounts, Stages stages) {
  const auto starts = runtime.host_vector<Index>("starts of bins", amounts.sent.size());
  std::vector<Shipment> shipments = shipments_of(amounts, stages, starts);
  Index count = 0;
  for (const Shipment& shipment : shipments) count += total_of(shipment.sent).blocks;
  const Vector<Index> blocks = listed_from(runtime, factor, router, starts, count);
  Range part;
  for (Shipment& shipment : shipments) {
    part = part.next(total_of(shipment.sent).blocks);
    shipment.blocks = blocks.slice(part);
  }
  return shipments;
}

void flag_strangers(DeviceContext& device, Structure matrix, VectorView<const int> process_rows,
                    VectorView<const int> process_columns, int p, int q, VectorView<Index> found) {
  device.for_each(
      "check owners", matrix.blocks(), KOKKOS_LAMBDA(Index block) {
        if (process_rows(matrix.rows(block)) != p || process_columns(matrix.columns(block)) != q)
          found(0) = 1;
      });
}

/// Submits the search for blocks that are another rank's. The result is 1 if there are any.
HostVector<Index> find_strangers(const ProcessGrid& grid,
                                 std::initializer_list<const BlockMatrix*> matrices) {
  Runtime& runtime = grid.runtime();
  auto lane = index_lane(runtime);
  const auto found = runtime.vector<Index>("strangers", 1);
  lane.fill(found, 0);
  for (const BlockMatrix* matrix : matrices) {
    lane.submit("check owners", flag_strangers, structure_of(*matrix),
                in(rows_on(grid, matrix->row_blocking).owners),
                in(columns_on(grid, matrix->column_blocking).owners), grid.row(), grid.column(),
                inout(found));
  }
  auto on_host = runtime.host_vector<Index>("strangers", 1);
  lane.copy(found, on_host);
  return on_host;
}

void flag_used(DeviceContext& device, Masks of_a, int p, Masks of_b, int q,
               VectorView<std::uint8_t> flags) {
  device.for_each(
      "flag used ks", rows_of(flags),
      KOKKOS_LAMBDA(Index k) { flags(k) = of_a.has(p, k) && of_b.has(q, k) ? 1 : 0; });
}

}  // namespace

Routing route_blocks(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                     const BlockMatrix& c, Index copy_bytes) {
  Runtime& runtime = grid.runtime();
  const Blocking& k = a.column_blocking;
  const Line row{grid.lanes().row, grid.q(), grid.column()};
  const Line column{grid.lanes().column, grid.p(), grid.row()};
  const HostVector<Index> strangers = find_strangers(grid, {&a, &b, &c});

  // Each rank learns which ks every process row has in A, and every process column in B.
  const HostMatrix<Word> in_a = masks_of(runtime, a.pattern.columns, k.count(), row, column);
  const HostMatrix<Word> in_b = masks_of(runtime, b.pattern.rows, k.count(), column, row);
  column.lane.all_gather("masks", in_a);
  row.lane.all_gather("masks", in_b);
  const auto masks_of_a = bundle<Masks>(in(on_device(runtime, in_a)));
  const auto masks_of_b = bundle<Masks>(in(on_device(runtime, in_b)));

  const auto router_of_a = bundle<ToUsers>(Side::left, masks_of_b, row.peers, row.place,
                                           in(rows_on(grid, b.row_blocking).owners), column.place);
  const auto router_of_b = bundle<ToUsers>(Side::right, masks_of_a, column.peers, column.place,
                                           in(columns_on(grid, k).owners), row.place);
  const Amounts of_a = count_amounts(runtime, a, router_of_a, row);
  const Amounts of_b = count_amounts(runtime, b, router_of_b, column);
  runtime.wait(of_a.received);
  runtime.wait(of_b.received);  // The index lane has then made all its copies.

  Stages stages = choose_stages(of_a, of_b, a.values.size() + b.values.size(), copy_bytes);
  const std::vector<Index> agreed =
      grid.reduce<Index>({stages.count, strangers(0)}, Reduction::max);
  if (agreed[1] != 0) {
    throw UsageError(
        "a rank has blocks that belong to another; pass the matrix through distributed()");
  }
  stages.count = static_cast<int>(agreed[0]);

  Index used = 0;
  for (Index word = 0; word < in_a.rows(); ++word) {
    used += backend::count_bits(in_a(word, column.place) & in_b(word, row.place));
  }
  const auto is_used = runtime.vector<std::uint8_t>("flags of ks", k.count());
  index_lane(runtime).submit("flag used ks", flag_used, masks_of_a, column.place, masks_of_b,
                             row.place, out(is_used));
  return {list_shipments(runtime, a, router_of_a, of_a, stages),
          list_shipments(runtime, b, router_of_b, of_b, stages),
          numbering_of(runtime, k, is_used, used)};
}

}  // namespace runnel::blocksparse::internal
