// Blocks that go from each of some ranks to each of the others, in one all-to-all.
//
// A *router* says where blocks go: `router(row, column, put)` calls `put(bin)` for each copy of the
// block that is to be sent. The bins are counted first, and the host then decides their order.
#pragma once

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

struct Amount {
  Index blocks = 0;
  Index values = 0;

  Amount& operator+=(const Amount& other) {
    blocks += other.blocks;
    values += other.values;
    return *this;
  }
};

Amount total_of(const std::vector<Amount>& amounts);

struct Shipment {
  Vector<Index> blocks;  ///< The sender's, peer after peer.
  std::vector<Amount> sent;
  std::vector<Amount> received;
  /// Whether no rank sends to another, so that there are no messages and no copies of values.
  bool stays = false;
};

/// Additions to one cache line queue up, so each bin's counter has a line of its own.
struct BinCounter {
  Amount amount;
  std::byte rest_of_line[128 - sizeof(Amount)];
};

template <class Router>
void count_bins(DeviceContext& device, Structure matrix, Router router,
                VectorView<BinCounter> counters, VectorView<Amount> bins) {
  device.for_each(
      "clear bins", rows_of(bins), KOKKOS_LAMBDA(Index bin) { counters(bin).amount = {}; });
  device.for_each(
      "count bins", matrix.blocks(), KOKKOS_LAMBDA(Index block) {
        router(matrix.rows(block), matrix.columns(block), [&](int bin) {
          fetch_add(counters(bin).amount.blocks, 1);
          fetch_add(counters(bin).amount.values, matrix.volume_of(block));
        });
      });
  device.for_each(
      "report bins", rows_of(bins), KOKKOS_LAMBDA(Index bin) { bins(bin) = counters(bin).amount; });
}

/// The order of the blocks within a bin changes no result.
template <class Router>
void list_bins(DeviceContext& device, Structure matrix, Router router,
               VectorView<const Index> starts, VectorView<BinCounter> cursors,
               VectorView<Index> blocks) {
  device.for_each(
      "start bins", rows_of(starts),
      KOKKOS_LAMBDA(Index bin) { cursors(bin).amount.blocks = starts(bin); });
  device.for_each(
      "list bins", matrix.blocks(), KOKKOS_LAMBDA(Index block) {
        router(matrix.rows(block), matrix.columns(block),
               [&](int bin) { blocks(fetch_add(cursors(bin).amount.blocks, 1)) = block; });
      });
}

template <class Router, class... Arguments>
void count_into(Runtime& runtime, const BlockMatrix& matrix,
                const Bundle<Router, Arguments...>& router, const HostVector<Amount>& bins) {
  index_lane(runtime).submit("count bins", count_bins<Router>, structure_of(matrix), router,
                             out(runtime.vector<BinCounter>("counters", bins.size())),
                             out(mapped(bins)));
}

/// The blocks of all the bins, each of which begins at its place in `starts`.
template <class Router, class... Arguments>
Vector<Index> listed_from(Runtime& runtime, const BlockMatrix& matrix,
                          const Bundle<Router, Arguments...>& router,
                          const HostVector<Index>& starts, Index count) {
  auto blocks = runtime.vector<Index>("outgoing blocks", count);
  index_lane(runtime).submit(
      "list bins", list_bins<Router>, structure_of(matrix), router, in(mapped(starts)),
      out(runtime.vector<BinCounter>("counters", starts.size())), out(blocks));
  return blocks;
}

// These are collective among the peers, and do not wait.

/// Sends the blocks' entries in a table of the sender's, such as their columns. T is int or float.
template <class T>
void ship(Runtime& runtime, Ranks& peers, const Shipment& shipment, const Vector<T>& table,
          const Vector<T>& incoming);

/// The values that arrive, block after block. For a shipment that stays, they are the matrix's own.
Vector<double> ship_values(Runtime& runtime, Ranks& peers, const Shipment& shipment,
                           const BlockMatrix& matrix);

/// Where each block that arrives begins among those values, given its row and its column.
Vector<Index> offsets_on_arrival(Runtime& runtime, const Shipment& shipment,
                                 const BlockMatrix& matrix, const Vector<int>& rows,
                                 const Vector<int>& columns);

}  // namespace runnel::blocksparse::internal
