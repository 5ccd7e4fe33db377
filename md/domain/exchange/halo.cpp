#include "runnel/md/domain/exchange/halo.hpp"

#include <numeric>

namespace runnel::md::internal {
namespace {

void count_cells(DeviceContext& device, VectorView<const int> slots,
                 VectorView<const int> slot_starts, VectorView<int> counts) {
  device.for_each(
      "count sent cells", rows_of(slots),
      KOKKOS_LAMBDA(Index i) { counts(i) = slot_starts(slots(i) + 1) - slot_starts(slots(i)); });
}

/// Lists the atoms of the sent cells, and leaves `counts` as its own prefix sums.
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
          outbox(i * width + column) = values(Index{rows(i)}, column);
      });
}

void unpack_rows(DeviceContext& device, VectorView<const double> inbox,
                 VectorView<double> /*outbox*/, MatrixView<double> values) {
  const int width = values.extent_int(1);
  device.for_each(
      "unpack rows", rows_of(values), KOKKOS_LAMBDA(Index i) {
        for (int column = 0; column < width; ++column)
          values(i, column) = inbox(i * width + column);
      });
}

void receive_rows(CommContext& comm, const Routes& routes, Message<double> inbox, Index width) {
  routes.receive(comm, inbox, width);
}

void send_rows(CommContext& comm, const Routes& routes, Message<const double> outbox, Index width) {
  routes.send(comm, outbox, width);
}

}  // namespace

Halo::Halo(const ProcessGrid& ranks, const Decomposition& domains) : ranks_(ranks) {
  for (const auto& [rank, sent, ghosts] : domains.peers())
    cell_routes_.add(rank, static_cast<Index>(sent.size()), static_cast<Index>(ghosts.size()));
}

void Halo::exchange_ghosts(DeviceLane& lane, const CellLayout& layout,
                           const Vector<int>& slot_starts, Particles& atoms) {
  if (cell_routes_.empty()) return;
  const auto counts = cell_counts_.resize(layout.sent_slots.size());
  lane.submit("count sent cells", count_cells, in(layout.sent_slots), in(slot_starts), out(counts));
  const std::vector<int> sent = lane.download(counts);
  std::vector<int> received = cell_routes_.exchange(ranks_, sent);
  routes_ = cell_routes_.for_atoms(sent, received);
  std::inclusive_scan(received.begin(), received.end(), received.begin(), std::plus(),
                      static_cast<int>(atoms.own));
  lane.upload(received, slot_starts.slice({layout.grid.own_slots() + 1, slot_starts.size()}));

  own_rows_ = atoms.own_rows();
  atoms.make_room(lane, atoms.own + routes_.received());
  atoms.ghosts = routes_.received();
  const auto sent_atoms = sent_atoms_.resize(routes_.sent());
  const auto records = records_.resize(routes_.sent() + routes_.received());
  const auto outbox = records.slice({0, routes_.sent()});
  const auto inbox = records.slice({routes_.sent(), records.size()});
  lane.submit("list sent atoms", list_sent_atoms, in(layout.sent_slots), in(slot_starts),
              inout(counts), out(sent_atoms));
  lane.submit("pack ghosts", pack_records, atoms.read(), in(sent_atoms), out(outbox));
  ranks_.lanes().all.submit("ghosts", routes_, in(outbox), out(inbox), Index{1});
  lane.submit("unpack ghosts", unpack_records, in(inbox), atoms.own, atoms.change());
  outbox_.resize(routes_.sent() * most_columns);
  for (Workspace<double>& each : inboxes_) each.resize(routes_.received() * most_columns);
}

void Halo::forward(const Matrix<double>& values) {
  if (cell_routes_.empty()) return;
  const Index width = values.columns();
  const auto own = values.slice(own_rows_);
  turn_ = 1 - turn_;
  const auto outbox = outbox_.vector().slice({0, routes_.sent() * width});
  const auto inbox = inboxes_[turn_].vector().slice({0, routes_.received() * width});
  clock_.enter(true, lane_.timestamp(in(own)));
  lane_.submit("pack halo", pack_rows, in(own), in(sent_atoms_.vector()), out(outbox));
  // As a task of its own, the receive is posted a step early, and the peer can send at once.
  ranks_.lanes().all.submit("receive halo", receive_rows, routes_, out(inbox), width);
  ranks_.lanes().all.submit("send halo", send_rows, routes_, in(outbox), width);
  // Waiting for the send too keeps the ranks in step. One that ran ahead would hold a shared card
  // for longer than its time slice.
  lane_.submit("unpack halo", unpack_rows, in(inbox), inout(outbox),
               out(values.slice(own_rows_.next(routes_.received()))));
  clock_.enter(false, lane_.timestamp());
}

}  // namespace runnel::md::internal
