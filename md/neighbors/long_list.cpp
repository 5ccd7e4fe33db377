#include "runnel/md/neighbors/long_list.hpp"

namespace runnel::md::internal {
namespace {

struct LongListKernel {
  using Block = backend::Block;
  static constexpr int max_threads = long_list_threads;
  static constexpr int min_blocks = 6;

  SortedAtoms atoms;
  ExclusionViews exclusions;
  double near_range2;
  LongListViews<Writable> list;
  VectorView<KernelStatus> status;

  RUNNEL_DEVICE void operator()(Block block) const {
    for_each_atom_of(block, rows_of(list.counts),
                     [this](int atom, int member) { list_neighbors(atom, member); });
  }

  RUNNEL_DEVICE void list_neighbors(int atom, int member) const {
    const CellGrid& grid = atoms.grid;
    const Int3 own_cell = grid.cell_of(atoms.slots(atom));
    const Vec3 own = load(atoms.positions, atom);
    const Excluded excluded = exclusions.of(atoms.tags(atom).id);
    constexpr Int3 stencil{3, 3, 3};
    LongCounts counts{};
    for (int place = 0; place < stencil.volume(); ++place) {
      const Int3 cell = own_cell + stencil.place_of(place) - Int3{1, 1, 1};
      if (!grid.is_within_range(own, cell)) continue;
      const CellLink link = atoms.links(grid.link_index(cell));
      const Vec3 seen_from = own - LongEntry::of(0, link).shift(grid.box);
      const int itself = place == stencil.volume() / 2 ? atom : -1;
      scan_cell(link, seen_from, itself, excluded, &list.entries(0, atom), member, counts);
    }
    if (member > 0) return;
    list.counts(atom) = counts;
    raise_to(status(0).sizes.longest_list, counts.near + counts.far);
  }

  RUNNEL_DEVICE void scan_cell(CellLink link, Vec3 own, int itself, const Excluded& excluded,
                               LongEntry* column, int member, LongCounts& counts) const {
    const auto room = static_cast<int>(rows_of(list.entries));
    const double range2 = atoms.grid.range * atoms.grid.range;
    const std::uint32_t shift = LongEntry::of(0, link).bits;
    const std::uint32_t earlier_members = (1U << member) - 1;
    const int end = atoms.slot_starts(link.slot + 1);
    for (int first = atoms.slot_starts(link.slot); first < end; first += backend::group_size) {
      const int other = first + member;
      const Vec3 apart = own - load(atoms.positions, smaller(other, end - 1));
      const bool listed = other < end && apart.squared() <= range2 && other != itself &&
                          !excluded.contains(atoms.tags(other).id, apart, atoms.grid.box);
      if (!build::has_gpu && !listed) continue;
      const bool is_near = apart.squared() < near_range2;
      const std::uint32_t near = Block::ballot(listed && is_near);
      const std::uint32_t far = Block::ballot(listed && !is_near);
      const int before = (is_near ? counts.near : counts.far) +
                         backend::count_bits((is_near ? near : far) & earlier_members);
      if (listed && before < room) {
        column[is_near ? before : room - 1 - before] = {
            static_cast<std::uint32_t>(other) << LongEntry::shift_bits | shift};
      }
      counts = {counts.near + backend::count_bits(near), counts.far + backend::count_bits(far)};
    }
  }
};

}  // namespace

void build_long_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                     double near_range, LongListViews<Writable> list,
                     VectorView<KernelStatus> status) {
  device.for_each(
      "list types", rows_of(list.types),
      KOKKOS_LAMBDA(Index row) { list.types(row) = atoms.tags(row).type; });
  device.launch("build long list",
                {ceil_div<Index>(rows_of(list.counts), long_list_atoms), long_list_threads},
                LongListKernel{atoms, exclusions, near_range * near_range, list, status});
}

}  // namespace runnel::md::internal
