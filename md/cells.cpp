#include "md/cells.hpp"

#include <algorithm>
#include <cmath>

namespace runnel::md {
namespace {

template <class Real, class Int>
struct ParticleViews {
  MatrixView<Real> positions;
  MatrixView<Real> velocities;
  VectorView<Int> ids;
  VectorView<Int> types;
};

using Source = ParticleViews<double, const int>;
using Target = ParticleViews<double, int>;

struct Bin {
  int slot;
  int arrival;
};

struct alignas(8) Member {
  int atom;
  int id;
};

/// Returns the coordinate's cell, or -1 if it is NaN or more than a box away.
KOKKOS_INLINE_FUNCTION int wrap_into_cell(double& x, double low, double length, double side,
                                          int cells) {
  if (x < low) x += length;
  if (x >= low + length) x -= length;
  const double offset = x - low;
  const bool inside = offset > -1e-9 * length && offset < (1 + 1e-9) * length;
  return inside ? smaller(static_cast<int>(offset / side), cells - 1) : -1;
}

void count_atoms(DeviceContext& device, CellGrid grid, Source atoms, VectorView<Bin> bins,
                 VectorView<int> slot_starts, VectorView<Signals> signals, int step) {
  device.for_each(
      "bin atoms", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        const auto& x = atoms.positions;
        const Int3 cell{
            wrap_into_cell(x(atom, 0), grid.low.x, grid.box.x, grid.side.x, grid.cells.x),
            wrap_into_cell(x(atom, 1), grid.low.y, grid.box.y, grid.side.y, grid.cells.y),
            wrap_into_cell(x(atom, 2), grid.low.z, grid.box.z, grid.side.z, grid.cells.z)};
        const bool lost = cell.x < 0 || cell.y < 0 || cell.z < 0;
        if (lost) signals(0).report_fault(step, atoms.ids(atom));
        // Lost atoms are spread out, so that the work stays small until the host hears of them.
        const int slot = lost ? static_cast<int>(atom % grid.slots()) : grid.slot_of(cell);
        bins(atom) = {slot, Kokkos::atomic_fetch_add(&slot_starts(slot), 1)};
      });
  device.prefix_sums("slot starts", slot_starts, slot_starts);
}

void move_atoms(DeviceContext& device, Source atoms, VectorView<const Bin> bins,
                VectorView<const int> slot_starts, VectorView<Member> members, Target sorted,
                VectorView<int> slots) {
  device.for_each(
      "list members", rows_of(bins), KOKKOS_LAMBDA(Index atom) {
        members(slot_starts(bins(atom).slot) + bins(atom).arrival) = {static_cast<int>(atom),
                                                                      atoms.ids(atom)};
      });
  device.for_each(
      "move atoms", rows_of(bins), KOKKOS_LAMBDA(Index i) {
        const Member own = members(i);
        const int slot = bins(own.atom).slot;
        const int end = slot_starts(slot + 1);
        int place = slot_starts(slot);
        for (int other = place; other < end; ++other) place += members(other).id < own.id ? 1 : 0;
        store(sorted.positions, place, load(atoms.positions, own.atom));
        store(sorted.velocities, place, load(atoms.velocities, own.atom));
        sorted.ids(place) = own.id;
        sorted.types(place) = atoms.types(own.atom);
        slots(place) = slot;
      });
}

}  // namespace

CellGrid::CellGrid(const System& system, Int3 tile_shape)
    : low{system.box.low[0], system.box.low[1], system.box.low[2]},
      box{system.box.length(0), system.box.length(1), system.box.length(2)},
      range(system.list_range()) {
  // A few atoms in a vast box get larger cells, so that memory follows the number of atoms.
  const double most_cells = std::min(4 * static_cast<double>(system.atoms.size()) + 1e5, 1e8);
  double width = range;
  const auto along = [&](double length) { return std::max(1.0, std::floor(length / width)); };
  while (along(box.x) * along(box.y) * along(box.z) > most_cells) width *= 1.25;

  const auto whole = [](double value) { return static_cast<int>(value); };
  cells = {whole(along(box.x)), whole(along(box.y)), whole(along(box.z))};
  side = {box.x / cells.x, box.y / cells.y, box.z / cells.z};
  reach = {whole(std::ceil(range / box.x)), whole(std::ceil(range / box.y)),
           whole(std::ceil(range / box.z))};
  tile = {smaller(tile_shape.x, cells.x), smaller(tile_shape.y, cells.y),
          smaller(tile_shape.z, cells.z)};
  tiles = {ceil_div(cells.x, tile.x), ceil_div(cells.y, tile.y), ceil_div(cells.z, tile.z)};
}

Cells sort_into_cells(Runtime& runtime, DeviceLane& lane, const CellGrid& grid,
                      const Particles& atoms, const Particles& sorted,
                      const Vector<Signals>& signals, int step) {
  Cells cells{grid, runtime.vector<int>("slots", atoms.size()),
              runtime.vector<int>("slot starts", grid.slots() + 1)};
  const auto bins = runtime.vector<Bin>("bins", atoms.size());
  const auto members = runtime.vector<Member>("members", atoms.size());
  const auto source = bundle<Source>(inout(atoms.positions), inout(atoms.velocities), in(atoms.ids),
                                     in(atoms.types));
  const auto target = bundle<Target>(out(sorted.positions), out(sorted.velocities), out(sorted.ids),
                                     out(sorted.types));

  lane.fill(cells.slot_starts, 0);
  lane.submit("bin atoms", count_atoms, grid, source, out(bins), inout(cells.slot_starts),
              inout(signals), step);
  lane.submit("sort atoms", move_atoms, source, in(bins), in(cells.slot_starts), out(members),
              target, out(cells.slots));
  return cells;
}

}  // namespace runnel::md
