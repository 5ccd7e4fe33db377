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

/// The counts must start at zero.
template <class Router>
void count_bins(DeviceContext& device, Structure matrix, Router router, VectorView<Amount> bins) {
  device.for_each(
      "count bins", matrix.blocks(), KOKKOS_LAMBDA(Index block) {
        router(matrix.rows(block), matrix.columns(block), [&](int bin) {
          fetch_add(bins(bin).blocks, 1);
          fetch_add(bins(bin).values, matrix.volume_of(block));
        });
      });
}

/// Lists each bin's blocks from its cursor on. Their order there changes no result.
template <class Router>
void list_bins(DeviceContext& device, Structure matrix, Router router, VectorView<Index> cursors,
               VectorView<Index> blocks) {
  device.for_each(
      "list bins", matrix.blocks(), KOKKOS_LAMBDA(Index block) {
        router(matrix.rows(block), matrix.columns(block),
               [&](int bin) { blocks(fetch_add(cursors(bin), 1)) = block; });
      });
}

/// Submits the count, and its copy to `bins`.
template <class Router, class... Arguments>
void count_into(Runtime& runtime, const BlockMatrix& matrix,
                const Bundle<Router, Arguments...>& router, const HostVector<Amount>& bins) {
  auto lane = index_lane(runtime);
  const auto counted = runtime.vector<Amount>("bins", bins.size());
  lane.fill(counted, Amount{});
  lane.submit("count bins", count_bins<Router>, structure_of(matrix), router, inout(counted));
  lane.copy(counted, bins);
}

/// The blocks of all the bins, each of which begins at its place in `starts`.
template <class Router, class... Arguments>
Vector<Index> listed_from(Runtime& runtime, const BlockMatrix& matrix,
                          const Bundle<Router, Arguments...>& router,
                          const HostVector<Index>& starts, Index count) {
  auto lane = index_lane(runtime);
  const auto cursors = runtime.vector<Index>("cursors", starts.size());
  auto blocks = runtime.vector<Index>("outgoing blocks", count);
  lane.copy(starts, cursors);
  lane.submit("list bins", list_bins<Router>, structure_of(matrix), router, inout(cursors),
              out(blocks));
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
