// The portable neighbour list, in global memory. It also serves where no tile fits shared memory.
#pragma once

#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {

/// Fills a row of `neighbors` for each atom, and reports the longest list. If that is longer than a
/// row, the list must be built again.
inline void build_global_list(DeviceContext& device, SortedAtoms atoms, MatrixView<Image> neighbors,
                              VectorView<int> counts, VectorView<KernelStatus> status) {
  device.for_each(
      "build global list", rows_of(counts), KOKKOS_LAMBDA(Index atom) {
        const CellGrid& grid = atoms.grid;
        const int slot = atoms.slots(atom);
        const Int3 first_cell = grid.corner_of_tile(slot / grid.tile.volume()) +
                                grid.tile.place_of(slot % grid.tile.volume()) - grid.reach;
        const Int3 stencil = grid.reach + grid.reach + Int3{1, 1, 1};
        const Vec3 own = load(atoms.positions, atom);
        int count = 0;
        for (int place = 0; place < stencil.volume(); ++place) {
          const CellLink cell = atoms.links(grid.link_index(first_cell + stencil.place_of(place)));
          const bool own_cell = place == stencil.volume() / 2;
          for (int other = atoms.slot_starts(cell.slot); other < atoms.slot_starts(cell.slot + 1);
               ++other) {
            const Image image = cell.image_of(other, atoms.tags(other).type);
            const double distance2 = (own - image.position(atoms.positions, grid.box)).squared();
            if ((own_cell && other == atom) || distance2 > grid.range * grid.range) continue;
            if (count < columns_of(neighbors)) neighbors(atom, count) = image;
            ++count;
          }
        }
        counts(atom) = count;
        raise_to(status(0).sizes.longest_list, count);
      });
}

}  // namespace runnel::md::internal
