#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {
namespace {

void count_atoms(DeviceContext& device, CellFinder finder, ParticleViews<Writable> atoms,
                 VectorView<Bin> bins, VectorView<int> counts, VectorView<int> slot_starts,
                 VectorView<KernelStatus> status, ListStep step) {
  device.for_each(
      "bin atoms", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        if (atom == 0) status(0).begin_list(step);
        const int id = atoms.tags(atom).id;
        if (id == Tag::departed) return;
        const CellGrid& grid = finder.grid;
        Int3 cell{};
        const bool found =
            finder.wrap_into_cell(atoms, atom, cell) && grid.own.cells.contains(cell);
        if (!found) status(0).lose(step.step, id);
        // Lost atoms are spread out, so that the work stays small until the host hears of them.
        const int slot = found ? grid.slot_of(cell) : static_cast<int>(atom % grid.own_slots());
        bins(atom) = {slot, Kokkos::atomic_fetch_add(&counts(slot), 1)};
      });
  device.prefix_sums("slot starts", slot_starts, counts);
}

/// It also clears the counts, which saves the next sort a launch.
void list_members(DeviceContext& device, VectorView<const Tag> tags, VectorView<const Bin> bins,
                  VectorView<const int> slot_starts, VectorView<int> counts,
                  VectorView<CellMember> members, VectorView<KernelStatus> status) {
  device.for_each(
      "list members", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        const int id = tags(atom).id;
        if (id == Tag::departed) return;
        const Bin bin = bins(atom);
        members(slot_starts(bin.slot) + bin.place) = {static_cast<int>(atom), id};
        if (bin.place > 0) return;
        raise_to(status(0).sizes.fullest_cell, counts(bin.slot));
        counts(bin.slot) = 0;
      });
}

/// How many of the members in the range come before this one.
KOKKOS_INLINE_FUNCTION int rank_of(CellMember own, int begin, int end,
                                   const VectorView<const CellMember>& members, CellOrder order,
                                   const MatrixView<const double>& positions) {
  int before = 0;
  if (order == CellOrder::by_id) {
    for (int i = begin; i < end; ++i) before += members(i).id < own.id ? 1 : 0;
    return before;
  }
  const auto height_of = [&](CellMember member) {
    return sort_key(positions(Index{member.atom}, 2));
  };
  const double own_height = height_of(own);
  for (int i = begin; i < end; ++i) {
    const double height = height_of(members(i));
    before += (height == own_height ? members(i).id < own.id : height < own_height) ? 1 : 0;
  }
  return before;
}

void move_atoms(DeviceContext& device, CellOrder order, ParticleViews<ReadOnly> atoms,
                VectorView<const Bin> bins, VectorView<const int> slot_starts,
                VectorView<const CellMember> members, ParticleViews<Writable> sorted,
                VectorView<int> slots, MatrixView<double> kept_positions) {
  device.for_each(
      "move atoms", rows_of(members), KOKKOS_LAMBDA(Index i) {
        const CellMember own = members(i);
        const int slot = bins(own.atom).slot;
        const int begin = slot_starts(slot);
        const int place =
            begin + rank_of(own, begin, slot_starts(slot + 1), members, order, atoms.positions);
        const AtomRecord record = atoms.get(own.atom);
        sorted.set(place, record);
        if (rows_of(kept_positions) > 0) store(kept_positions, place, record.position);
        slots(place) = slot;
      });
}

}  // namespace

void Cells::sort(DeviceLane& lane, const CellLayout& layout, CellOrder order,
                 const Particles& atoms, Index staying, Particles& sorted,
                 const Vector<KernelStatus>& status, ListStep step) {
  sorted.own = sorted.ghosts = 0;
  sorted.make_room(lane, staying);
  sorted.own = staying;
  const Index own_slots = layout.grid.own_slots();
  const auto own_starts =
      slot_starts_.resize(own_slots + layout.ghost_cells + 1).slice({0, own_slots + 1});
  const auto bins = bins_.resize(atoms.own);
  const auto members = members_.resize(staying);
  if (counts_.vector().size() != own_slots) lane.fill(counts_.resize(own_slots), 0);
  const Vector<int> counts = counts_.vector();

  lane.submit("bin atoms", count_atoms, layout.finder(), atoms.change(), out(bins), inout(counts),
              out(own_starts), inout(status), step);
  lane.submit("list members", list_members, in(atoms.tags), in(bins), in(own_starts), inout(counts),
              out(members), inout(status));
  lane.submit("sort atoms", move_atoms, order, atoms.read(), in(bins), in(own_starts), in(members),
              sorted.change(), out(slots_.resize(staying)),
              out(positions_.resize(keeps_positions_ ? staying : 0, 3)));
}

}  // namespace runnel::md::internal
