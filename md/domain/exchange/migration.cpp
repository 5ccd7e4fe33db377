#include "runnel/md/domain/exchange/migration.hpp"

namespace runnel::md::internal {
namespace {

constexpr int stays = -1;

/// Bins the leaving atoms by destination, so here a Bin's slot is a place among the peers.
void choose_peers(DeviceContext& device, CellFinder finder, Int3 cells_below, Int3 cells_above,
                  ParticleViews<Writable> atoms, VectorView<const int> peers_by_direction,
                  VectorView<Bin> bins, VectorView<int> counts, VectorView<KernelStatus> status,
                  int step) {
  device.for_each(
      "clear counts", rows_of(counts), KOKKOS_LAMBDA(Index peer) {
        counts(peer) = 0;
        if (peer == 0) status(0).skips_a_brick = 0;
      });
  device.for_each(
      "choose peers", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        bins(atom).slot = stays;
        if (atoms.tags(atom).id == Tag::departed) return;
        Int3 cell{};
        const CellGrid& grid = finder.grid;
        if (!finder.wrap_into_cell(atoms, atom, cell))
          return status(0).lose(step, atoms.tags(atom).id);
        if (grid.own.cells.contains(cell)) return;

        // An atom takes the shorter way round the box: 0 is down, 1 is level, and 2 is up.
        const auto way = [&](int axis) {
          const int width = grid.own.cells[axis];
          const int ahead = (cell[axis] + grid.cells[axis]) % grid.cells[axis];
          if (ahead < width) return 1;
          const int above = ahead - width;
          const int below = grid.cells[axis] - 1 - ahead;
          if (above < cells_above[axis]) return 2;
          if (below < cells_below[axis]) return 0;
          status(0).skips_a_brick = 1;
          return above <= below ? 2 : 0;
        };
        const int peer = peers_by_direction(Int3{3, 3, 3}.index_of({way(0), way(1), way(2)}));
        bins(atom) = {peer, Kokkos::atomic_fetch_add(&counts(peer), 1)};
      });
}

void pack_leavers(DeviceContext& device, ParticleViews<Writable> atoms, VectorView<const Bin> bins,
                  VectorView<const int> counts, VectorView<AtomRecord> outbox) {
  device.for_each(
      "pack leavers", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        const Bin bin = bins(atom);
        if (bin.slot == stays) return;
        int place = bin.place;
        for (int peer = 0; peer < bin.slot; ++peer) place += counts(peer);
        outbox(place) = atoms.get(atom);
        atoms.tags(atom).id = Tag::departed;
      });
}

}  // namespace

Migration::Migration(const ProcessGrid& ranks, DeviceLane lane, const Decomposition& domains)
    : ranks_(ranks),
      lane_(std::move(lane)),
      cells_below_(domains.cells_next_door(-1)),
      cells_above_(domains.cells_next_door(1)),
      peers_by_direction_(
          ranks.runtime().vector_from("peers", domains.peers_by_direction(), lane_)),
      counts_(ranks.runtime().vector<int>("leavers", static_cast<Index>(domains.peers().size()))) {
  for (const Peer& peer : domains.peers()) count_routes_.add(peer.rank, 1, 1);
}

Index Migration::migrate(const CellLayout& layout, Particles& atoms, StatusBuffer& status,
                         int step) {
  Index held = atoms.own;
  // An atom that has jumped over a brick is passed on in further rounds.
  for (bool again = ranks_.ranks() > 1; again;) {
    const auto bins = bins_.resize(atoms.own);
    lane_.submit("choose peers", choose_peers, layout.finder(), cells_below_, cells_above_,
                 atoms.change(), in(peers_by_direction_), out(bins), out(counts_),
                 inout(status.on_device()), step);
    again = status.agree().skips_a_brick != 0;

    const std::vector<int> leaving = lane_.download(counts_);
    const Routes routes = count_routes_.for_atoms(leaving, count_routes_.exchange(ranks_, leaving));
    // No atom leaves at the set-up, but room that was made later would hold up a timed step.
    const auto records = records_.resize(larger(routes.sent() + routes.received(), atoms.own / 64));
    const auto outbox = records.slice({0, routes.sent()});
    const auto inbox = records.slice(Range{0, routes.sent()}.next(routes.received()));
    lane_.submit("pack leavers", pack_leavers, atoms.change(), in(bins), in(counts_), out(outbox));
    ranks_.lanes().all.submit("migrate", routes, in(outbox), out(inbox), Index{1});
    atoms.make_room(lane_, atoms.own + routes.received());
    lane_.submit("unpack arrivals", unpack_records, in(inbox), atoms.own, atoms.change());
    atoms.own += routes.received();
    held += routes.received() - routes.sent();
  }
  return held;
}

}  // namespace runnel::md::internal
