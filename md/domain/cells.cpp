#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {
namespace {

void count_atoms(DeviceContext& device, CellGrid grid, ParticleViews<Writable> atoms,
                 VectorView<Bin> bins, VectorView<int> slot_starts, VectorView<KernelStatus> status,
                 int step) {
  device.for_each(
      "clear counts", rows_of(slot_starts), KOKKOS_LAMBDA(Index slot) {
        slot_starts(slot) = 0;
        if (slot > 0) return;
        status(0).sizes = {};
        status(0).stale_at_step = 0;
      });
  device.for_each(
      "bin atoms", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        const int id = atoms.tags(atom).id;
        if (id == Tag::departed) return;
        Int3 cell{};
        const bool found = grid.wrap_into_cell(atoms, atom, cell) && grid.own.cells.contains(cell);
        if (!found) status(0).lost.report(step, id);
        // Lost atoms are spread out, so that the work stays small until the host hears of them.
        const int slot = found ? grid.slot_of(cell) : static_cast<int>(atom % grid.own_slots());
        bins(atom) = {slot, Kokkos::atomic_fetch_add(&slot_starts(slot), 1)};
      });
  device.prefix_sums("slot starts", slot_starts, slot_starts);
}

void move_atoms(DeviceContext& device, ParticleViews<ReadOnly> atoms, VectorView<const Bin> bins,
                VectorView<const int> slot_starts, VectorView<CellMember> members,
                ParticleViews<Writable> sorted, VectorView<int> slots) {
  device.for_each(
      "list members", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        const int id = atoms.tags(atom).id;
        if (id == Tag::departed) return;
        members(slot_starts(bins(atom).slot) + bins(atom).place) = {static_cast<int>(atom), id};
      });
  device.for_each(
      "move atoms", rows_of(members), KOKKOS_LAMBDA(Index i) {
        const CellMember own = members(i);
        const int slot = bins(own.atom).slot;
        const int end = slot_starts(slot + 1);
        int place = slot_starts(slot);
        for (int other = place; other < end; ++other) place += members(other).id < own.id ? 1 : 0;
        sorted.set(place, atoms.get(own.atom));
        slots(place) = slot;
      });
}

}  // namespace

void Cells::sort(DeviceLane& lane, const CellLayout& layout, const Particles& atoms, Index staying,
                 Particles& sorted, const Vector<KernelStatus>& status, int step) {
  sorted.own = sorted.ghosts = 0;
  sorted.make_room(lane, staying);
  sorted.own = staying;
  const Index own_slots = layout.grid.own_slots();
  const auto own_starts =
      slot_starts_.resize(own_slots + layout.ghost_cells + 1).slice({0, own_slots + 1});
  const auto bins = bins_.resize(atoms.own);

  lane.submit("bin atoms", count_atoms, layout.grid, atoms.change(), out(bins), out(own_starts),
              inout(status), step);
  lane.submit("sort atoms", move_atoms, atoms.read(), in(bins), in(own_starts),
              out(members_.resize(staying)), sorted.change(), out(slots_.resize(staying)));
}

}  // namespace runnel::md::internal
