#include "runnel/md/neighbors/global_list.hpp"

#include "runnel/md/neighbors/belts.hpp"

namespace runnel::md::internal {
namespace {

struct GlobalListKernel {
  static constexpr int chunk = 32;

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
      for (int first = belt.begin; first < belt.end; first += chunk) {
        std::uint32_t bits = within_range(from, first, smaller(belt.end - first, +chunk));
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

  /// Testing a chunk at once keeps a GPU's threads in step, and lets its loads overlap.
  KOKKOS_INLINE_FUNCTION std::uint32_t within_range(Vec3 from, int first, int count) const {
    const double* const x = &atoms.positions(Index{first}, 0);
    const double* const y = &atoms.positions(Index{first}, 1);
    const double* const z = &atoms.positions(Index{first}, 2);
    const double range2 = atoms.grid.range * atoms.grid.range;
    std::uint32_t passed = 0;
    for (int k = 0; k < count; ++k)
      passed |= ((from - Vec3{x[k], y[k], z[k]}).squared() <= range2 ? 1U : 0U) << k;
    return passed;
  }
};

}  // namespace

void build_global_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                       GlobalListViews<Writable> list, VectorView<KernelStatus> status) {
  device.for_each("build global list", rows_of(list.counts),
                  GlobalListKernel{atoms, exclusions, list, status});
}

}  // namespace runnel::md::internal
