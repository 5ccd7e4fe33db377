#include "runnel/md/neighbors/long_list.hpp"

namespace runnel::md::internal {
namespace {

struct LongListKernel {
  static constexpr int max_threads = 1;
  static constexpr int min_blocks = 1;

  SortedAtoms atoms;
  ExclusionViews exclusions;
  LongListViews<Writable> list;
  VectorView<KernelStatus> status;

  RUNNEL_DEVICE void operator()(backend::Block block) const {
    const Range own = list.atoms_of(block.index());
    for (Index atom = own.begin; atom < own.end; ++atom) list_neighbors(static_cast<int>(atom));
  }

  RUNNEL_DEVICE void list_neighbors(int atom) const {
    const Vec3 own = load(atoms.positions, atom);
    const Excluded excluded = exclusions.of(atoms.tags(atom));
    const BeltFinder find{atoms, atoms.grid.cell_of(atoms.slots(atom)), own, own};
    const int lowest = list.is_half ? atom + 1 : 0;
    LongEntry* const column = &list.entries(Index{0}, Index{atom});
    const Index room = rows_of(list.entries);
    int count = 0;
    for (int place = 0; place < BeltFinder::cells; ++place) {
      const Belt belt = find(place);
      const Vec3 from = own - belt.shift.times(atoms.grid.box);
      const int itself = belt.shift.is_zero() ? atom : -1;
      for (int first = larger(belt.begin, lowest); first < belt.end; first += Belt::chunk) {
        std::uint32_t bits = belt.within_range(atoms, from, first);
        for (; bits != 0; bits &= bits - 1) {
          const int other = first + backend::lowest_bit(bits);
          const Vec3 apart = from - load(atoms.positions, other);
          if (other == itself || excluded.contains(atoms.tags(other), apart, atoms.grid.box))
            continue;
          if (count < room) column[count] = LongEntry::of(other, belt.shift);
          ++count;
        }
      }
    }
    list.counts(atom) = count;
    report_list(status(0), count, room);
  }
};

}  // namespace

void build_long_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                     LongListViews<Writable> list, VectorView<KernelStatus> status) {
  device.for_each(
      "list types", rows_of(list.types),
      KOKKOS_LAMBDA(Index row) { list.types(row) = atoms.tags(row).type; });
  device.launch("build long list", {list.blocks(), 1},
                LongListKernel{atoms, exclusions, list, status});
}

}  // namespace runnel::md::internal
