#include "runnel/blocksparse/distribution/shipment.hpp"

#include "runnel/blocksparse/matrix/indexing.hpp"
#include "runnel/blocksparse/matrix/selection.hpp"

namespace runnel::blocksparse::internal {
namespace {

AllToAll all_to_all_of(const Shipment& shipment, Index Amount::*unit) {
  AllToAll body;
  for (const Amount& amount : shipment.sent) body.sent.push_back(amount.*unit);
  for (const Amount& amount : shipment.received) body.received.push_back(amount.*unit);
  return body;
}

void pack_outgoing(DeviceContext& device, Structure matrix, VectorView<const double> values,
                   VectorView<const Index> blocks, VectorView<Index> sources,
                   VectorView<Index> offsets, VectorView<double> outgoing) {
  pick_elements(device, matrix.offsets, blocks, sources);
  device.prefix_sums(
      "outgoing offsets", offsets, KOKKOS_LAMBDA(Index i) { return matrix.volume_of(blocks(i)); });
  copy_blocks(device, values, sources, offsets, outgoing);
}

}  // namespace

Amount total_of(const std::vector<Amount>& amounts) {
  Amount total;
  for (const Amount& amount : amounts) total += amount;
  return total;
}

template <class T>
void ship(Runtime& runtime, Ranks& peers, const Shipment& shipment, const Vector<T>& table,
          const Vector<T>& incoming) {
  const Vector<T> outgoing =
      shipment.stays ? incoming : runtime.vector<T>("outgoing index", shipment.blocks.size());
  index_lane(runtime).submit("pick", pick_elements<T, Index>, in(table), in(shipment.blocks),
                             out(outgoing));
  if (shipment.stays) return;
  peers.submit("index", all_to_all_of(shipment, &Amount::blocks), in(outgoing), out(incoming));
}

template void ship(Runtime&, Ranks&, const Shipment&, const Vector<int>&, const Vector<int>&);
template void ship(Runtime&, Ranks&, const Shipment&, const Vector<float>&, const Vector<float>&);

Vector<double> ship_values(Runtime& runtime, Ranks& peers, const Shipment& shipment,
                           const BlockMatrix& matrix) {
  if (shipment.stays) return matrix.values;
  const auto sources = runtime.vector<Index>("sources", shipment.blocks.size());
  const auto offsets = runtime.vector<Index>("outgoing offsets", shipment.blocks.size() + 1);
  const auto outgoing = runtime.vector<double>("outgoing values", total_of(shipment.sent).values);
  auto incoming = runtime.vector<double>("incoming values", total_of(shipment.received).values);
  copy_lane(runtime).submit("pack outgoing", pack_outgoing, structure_of(matrix), in(matrix.values),
                            in(shipment.blocks), out(sources), out(offsets), out(outgoing));
  peers.submit("values", all_to_all_of(shipment, &Amount::values), in(outgoing), out(incoming));
  return incoming;
}

Vector<Index> offsets_on_arrival(Runtime& runtime, const Shipment& shipment,
                                 const BlockMatrix& matrix, const Vector<int>& rows,
                                 const Vector<int>& columns) {
  if (shipment.stays) return picked(runtime, matrix.offsets, shipment.blocks);
  return offsets_of(runtime, matrix.row_blocking, matrix.column_blocking, rows, columns)
      .slice({0, rows.size()});
}

}  // namespace runnel::blocksparse::internal
