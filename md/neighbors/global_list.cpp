#include "runnel/md/neighbors/global_list.hpp"

#include "runnel/md/neighbors/belts.hpp"

namespace runnel::md::internal {
namespace {

struct GlobalListKernel {
  SortedAtoms atoms;
  ExclusionViews exclusions;
  GlobalListViews<Writable> list;
  VectorView<KernelStatus> status;

  KOKKOS_INLINE_FUNCTION void operator()(Index atom) const {
    const CellGrid& grid = atoms.grid;
    const Vec3 own = load(atoms.positions, atom);
    const Excluded excluded = exclusions.of(atoms.tags(atom));
    const BeltFinder finder{atoms, grid.cell_of(atoms.slots(atom)), own, own};
    const Int3 stencil = grid.reach + grid.reach + Int3{1, 1, 1};
    ImagePack pack{};
    int count = 0;
    for (int place = 0; place < stencil.volume(); ++place) {
      const Int3 cell = finder.home + stencil.place_of(place) - grid.reach;
      const Belt belt = finder.in(cell);
      const CellLink link = atoms.links(grid.link_index(cell));
      const Vec3 from = own - link.image_of(0, 0).offset(grid.box);
      const Index itself = place == stencil.volume() / 2 ? atom : -1;
      for (int first = belt.begin; first < belt.end; first += Belt::chunk) {
        std::uint32_t bits = belt.within_range(atoms, from, first);
        for (; bits != 0; bits &= bits - 1) {
          const int other = first + backend::lowest_bit(bits);
          const Tag tag = atoms.tags(other);
          if (other == itself ||
              (excluded.may_contain(tag.id) &&
               excluded.contains(tag, from - load(atoms.positions, other), grid.box)))
            continue;
          pack = {{pack.images[1], link.image_of(other, tag.type)}};
          if (++count % 2 == 0 && count <= list.room()) list.pack_with(atom, count - 1) = pack;
        }
      }
    }
    if (count % 2 == 1 && count <= list.room())
      list.pack_with(atom, count - 1) = {{pack.images[1], pack.images[1]}};
    list.counts(atom) = count;
    report_list(status(0), count, list.room());
  }
};

}  // namespace

void build_global_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                       GlobalListViews<Writable> list, VectorView<KernelStatus> status) {
  device.for_each("build global list", rows_of(list.counts),
                  GlobalListKernel{atoms, exclusions, list, status});
}

}  // namespace runnel::md::internal
