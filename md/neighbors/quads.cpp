// A cell is cut into slabs by height, each slab into strips by x, and each strip into quads by y.
// All three cuts make about equally many parts, so a quad is about as long as it is wide.
#include "runnel/md/neighbors/quads.hpp"

namespace runnel::md::internal {
namespace {

/// Places in a cell's order, from the start of a quad on.
struct Places {
  int begin;
  int end;

  KOKKOS_INLINE_FUNCTION int quads() const { return ceil_div(end - begin, +Quad::size); }

  /// Cuts between quads, and gives the part that holds the place.
  KOKKOS_INLINE_FUNCTION Places part_with(int place, int parts) const {
    const Index quad = (place - begin) / Quad::size;
    const Index part = ((quad + 1) * parts - 1) / quads();
    const auto start_of = [&](Index each) {
      return begin + static_cast<int>(quads() * each / parts) * Quad::size;
    };
    return {start_of(part), smaller(start_of(part + 1), end)};
  }
};

/// The cell, the slab and the strip that hold a place.
struct Cuts {
  int slot;
  Places cell;
  int parts;
  Places slab;
  Places strip;

  KOKKOS_INLINE_FUNCTION Cuts(const SortedAtoms& atoms, int place)
      : slot(atoms.slots(place)),
        cell{atoms.slot_starts(slot), atoms.slot_starts(slot + 1)},
        parts(static_cast<int>(rintf(cbrtf(static_cast<float>(cell.quads()))))),
        slab(cell.part_with(place, parts)),
        strip(slab.part_with(place, parts)) {}
};

/// Where the atom at `place` goes if those places are sorted along the axis.
template <class RowAt>
KOKKOS_INLINE_FUNCTION int sorted_place(const SortedAtoms& atoms, int axis, Places places,
                                        int place, const RowAt& row_at) {
  const double own = sort_key(atoms.positions(Index{row_at(place)}, axis));
  int sorted = places.begin;
  for (int other = places.begin; other < places.end; ++other) {
    const double key = sort_key(atoms.positions(Index{row_at(other)}, axis));
    sorted += (key == own ? other < place : key < own) ? 1 : 0;
  }
  return sorted;
}

}  // namespace

void form_quads(DeviceContext& device, SortedAtoms atoms, VectorView<int> order,
                VectorView<Quad> quads) {
  device.for_each(
      "sort slabs", rows_of(order), KOKKOS_LAMBDA(Index i) {
        const auto row = static_cast<int>(i);
        order(sorted_place(atoms, 0, Cuts(atoms, row).slab, row, [](int at) { return at; })) = row;
      });
  device.for_each(
      "sort strips", rows_of(order), KOKKOS_LAMBDA(Index i) {
        const auto place = static_cast<int>(i);
        const Cuts cuts(atoms, place);
        const int in_cell = sorted_place(atoms, 1, cuts.strip, place, order) - cuts.cell.begin;
        const int first_quad = cuts.cell.begin / Quad::size + cuts.slot;
        quads(first_quad + in_cell / Quad::size).rows[in_cell % Quad::size] = order(place);
      });
}

}  // namespace runnel::md::internal
