#include "runnel/md/domain/halo.hpp"

#include <numeric>

namespace runnel::md::internal {
namespace {

void count_cells(DeviceContext& device, VectorView<const int> slots,
                 VectorView<const int> slot_starts, VectorView<int> counts) {
  device.for_each(
      "count sent cells", rows_of(slots),
      KOKKOS_LAMBDA(Index i) { counts(i) = slot_starts(slots(i) + 1) - slot_starts(slots(i)); });
}

/// It turns the counts into their prefix sums.
void list_sent_atoms(DeviceContext& device, VectorView<const int> slots,
                     VectorView<const int> slot_starts, VectorView<int> counts,
                     VectorView<int> atoms) {
  device.prefix_sums("sent cell starts", counts, counts);
  device.for_each(
      "list sent atoms", rows_of(slots), KOKKOS_LAMBDA(Index i) {
        int place = counts(i);
        for (int atom = slot_starts(slots(i)); atom < slot_starts(slots(i) + 1); ++atom)
          atoms(place++) = atom;
      });
}

void pack_rows(DeviceContext& device, MatrixView<const double> values, VectorView<const int> rows,
               VectorView<double> outbox) {
  const int width = values.extent_int(1);
  device.for_each(
      "pack rows", rows_of(rows), KOKKOS_LAMBDA(Index i) {
        for (int column = 0; column < width; ++column)
          outbox(i * width + column) = values(rows(i), column);
      });
}

void unpack_rows(DeviceContext& device, VectorView<const double> inbox, MatrixView<double> values) {
  const int width = values.extent_int(1);
  device.for_each(
      "unpack rows", rows_of(values), KOKKOS_LAMBDA(Index i) {
        for (int column = 0; column < width; ++column)
          values(i, column) = inbox(i * width + column);
      });
}

std::vector<Index> cells_by_peer(const std::vector<Peer>& peers, std::vector<Int3> Peer::*cells) {
  std::vector<Index> counts;
  counts.reserve(peers.size());
  for (const Peer& peer : peers) counts.push_back(static_cast<Index>((peer.*cells).size()));
  return counts;
}

std::vector<Index> atoms_by_peer(const std::vector<Peer>& peers, std::vector<Int3> Peer::*cells,
                                 const std::vector<int>& atoms_by_cell) {
  std::vector<Index> counts = cells_by_peer(peers, cells);
  auto next = atoms_by_cell.begin();
  for (Index& count : counts) {
    const auto first = std::exchange(next, next + count);
    count = std::accumulate(first, next, Index{0});
  }
  return counts;
}

}  // namespace

Halo::Halo(const ProcessGrid& ranks, const Decomposition& domains)
    : ranks_(ranks),
      peers_(domains.peers()),
      lane_(ranks.runtime().device_lane("md: halo", Priority::high)),
      cell_routes_(peers_, cells_by_peer(peers_, &Peer::sent_cells),
                   cells_by_peer(peers_, &Peer::ghost_cells)),
      cell_counts_(ranks.runtime(), "atoms in sent cells"),
      room_for_sent_(ranks.runtime(), "sent atoms"),
      records_(ranks.runtime(), "ghost records"),
      outbox_(ranks.runtime(), "halo outbox"),
      inbox_(ranks.runtime(), "halo inbox") {}

void Halo::connect(DeviceLane& lane, const CellLayout& layout, const Vector<int>& slot_starts,
                   Particles& atoms) {
  if (peers_.empty()) return;
  const auto counts = cell_counts_.vector(layout.sent_slots.size());
  lane.submit("count sent cells", count_cells, in(layout.sent_slots), in(slot_starts), out(counts));
  const std::vector<int> sent = lane.download(counts);
  std::vector<int> received = cell_routes_.exchange(ranks_, sent);
  routes_ = Routes(peers_, atoms_by_peer(peers_, &Peer::sent_cells, sent),
                   atoms_by_peer(peers_, &Peer::ghost_cells, received));
  std::inclusive_scan(received.begin(), received.end(), received.begin(), std::plus(),
                      static_cast<int>(atoms.own));
  lane.upload(received, slot_starts.slice({layout.grid.own_slots() + 1, slot_starts.size()}));

  own_rows_ = atoms.own_rows();
  atoms.make_room(lane, atoms.own + routes_.received());
  atoms.ghosts = routes_.received();
  sent_atoms_ = room_for_sent_.vector(routes_.sent());
  const auto records = records_.vector(routes_.sent() + routes_.received());
  const auto outbox = records.slice({0, routes_.sent()});
  const auto inbox = records.slice({routes_.sent(), records.size()});
  lane.submit("list sent atoms", list_sent_atoms, in(layout.sent_slots), in(slot_starts),
              inout(counts), out(sent_atoms_));
  lane.submit("pack ghosts", pack_records, atoms.read(), in(sent_atoms_), out(outbox));
  ranks_.lanes().all.submit("ghosts", routes_, in(outbox), out(inbox), Index{1});
  lane.submit("unpack ghosts", unpack_records, in(inbox), atoms.own, atoms.change());
}

void Halo::forward(const Matrix<double>& values) {
  if (peers_.empty()) return;
  const Index width = values.columns();
  const auto own = values.slice(own_rows_);
  const auto outbox = outbox_.vector(routes_.sent() * width);
  const auto inbox = inbox_.vector(routes_.received() * width);
  clock_.enter(true, lane_.timestamp(in(own)));
  lane_.submit("pack halo", pack_rows, in(own), in(sent_atoms_), out(outbox));
  ranks_.lanes().all.submit("halo", routes_, in(outbox), out(inbox), width);
  lane_.submit("unpack halo", unpack_rows, in(inbox),
               out(values.slice({own_rows_.end, own_rows_.end + routes_.received()})));
  clock_.enter(false, lane_.timestamp());
}

}  // namespace runnel::md::internal
