#include "runnel/md/neighbors/quad_list.hpp"

namespace runnel::md::internal {
namespace {

/// A quad's column while its group fills it: near neighbours from the top, and far ones from the
/// bottom. All members call its functions together.
struct Column {
  using Block = backend::Block;

  QuadEntry* entries;
  int room;
  int member;
  int near = 0;
  int far = 0;

  RUNNEL_DEVICE int count() const { return near + far; }

  RUNNEL_DEVICE void offer(QuadEntry entry, bool is_listed, bool is_near) {
    const std::uint32_t new_near = Block::ballot(is_listed && is_near);
    const std::uint32_t new_far = Block::ballot(is_listed && !is_near);
    const int before = (is_near ? near : far) +
                       backend::count_bits((is_near ? new_near : new_far) & ((1U << member) - 1));
    if (is_listed && before < room) entries[is_near ? before : room - 1 - before] = entry;
    near += backend::count_bits(new_near);
    far += backend::count_bits(new_far);
  }

  RUNNEL_DEVICE void close_the_gap() const {
    Block::group_barrier();
    const int moved = smaller(room - count(), far);
    for (int k = member; k < moved; k += backend::group_size)
      entries[near + k] = entries[room - 1 - k];
    Block::group_barrier();
  }
};

struct QuadListKernel {
  using Block = backend::Block;
  using Positions = Triple<float>[Quad::size];
  static constexpr int max_threads = QuadMember::threads;
  static constexpr int min_blocks = 6;

  SortedAtoms atoms;
  ExclusionViews exclusions;
  float range2;
  float near_range2;
  VectorView<const Candidate> candidates;
  QuadListViews<Writable> list;
  VectorView<KernelStatus> status;
  Triple<float> box = triple_cast<float>(atoms.grid.box);

  RUNNEL_DEVICE void operator()(Block block) const {
    const QuadMember own(block);
    if (own.quad >= rows_of(list.quads) || list.quads(own.quad).is_empty()) return;
    const Quad& quad = list.quads(own.quad);
    Column column{&list.entries(Index{0}, own.quad), static_cast<int>(rows_of(list.entries)),
                  own.member};
    fill(column, quad);
    if (column.count() <= column.room) {
      column.close_the_gap();
      strike_out_excluded(column, quad);
    }
    if (own.member > 0) return;
    list.counts(own.quad) = column.count();
    report_list(status(0), column.count(), column.room);
  }

  /// Each member finds one cell's belt, and then all of them scan each belt together.
  RUNNEL_DEVICE void fill(Column& column, const Quad& quad) const {
    for (int first = 0; first < BeltFinder::cells; first += backend::group_size) {
      const int place = first + column.member;
      const Belt found = place < BeltFinder::cells ? finder_for(quad)(place) : Belt{};
      Positions own;
      RUNNEL_UNROLL
      for (int i = 0; i < Quad::size; ++i) {
        // Nothing is within range of an absent atom.
        own[i] = quad.rows[i] == Quad::absent ? Triple<float>{NAN, NAN, NAN}
                                              : candidates(quad.rows[i]).position;
      }
      for (auto bits = Block::ballot(found.begin < found.end); bits != 0; bits &= bits - 1) {
        const int finder = backend::lowest_bit(bits);
        scan({Block::from_member(found.begin, finder),
              Block::from_member(found.end, finder),
              {Block::from_member(found.shift.bits, finder)}},
             own, column);
      }
    }
  }

  RUNNEL_DEVICE BeltFinder finder_for(const Quad& quad) const {
    Vec3 low = load(atoms.positions, quad.rows[0]);
    Vec3 high = low;
    for (int i = 1; i < Quad::size; ++i) {
      const Vec3 at = load(atoms.positions, quad.row_or_first(i));
      low = {fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
      high = {fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    return {atoms, atoms.grid.cell_of(atoms.slots(quad.rows[0])), low, high};
  }

  /// A candidate is read one pass before it is tested. Past the end, the last is read again.
  RUNNEL_DEVICE void scan(Belt belt, const Positions& own, Column& column) const {
    Positions from;
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i) from[i] = own[i] - belt.shift.times(box);
    const int last = belt.end - 1;
    Candidate ahead = candidates(smaller(belt.begin + column.member, last));
    for (int first = belt.begin; first <= last; first += backend::group_size) {
      const int row = first + column.member;
      const Candidate other = ahead;
      ahead = candidates(smaller(row + backend::group_size, last));
      std::uint32_t listed_by = 0;
      float nearest2 = INFINITY;
      RUNNEL_UNROLL
      for (int i = 0; i < Quad::size; ++i) {
        const float distance2 = (from[i] - other.position).squared();
        if (distance2 <= range2) listed_by |= 1U << i;
        nearest2 = fminf(nearest2, distance2);
      }
      column.offer(QuadEntry::of(row, other.type, belt.shift, listed_by),
                   nearest2 <= range2 && row <= last, nearest2 < near_range2);
    }
  }

  /// The scan is much faster for knowing nothing of these, nor of an atom's meeting itself.
  RUNNEL_DEVICE void strike_out_excluded(const Column& column, const Quad& quad) const {
    Excluded excluded[Quad::size];
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i)
      excluded[i] = exclusions.of(atoms.tags(quad.row_or_first(i)));
    const Quad own = quad;
    const int last = column.count() - 1;
    QuadEntry ahead = column.entries[column.member <= last ? column.member : 0];
    for (int k = column.member; k <= last; k += backend::group_size) {
      QuadEntry entry = ahead;
      if (k + backend::group_size <= last) ahead = column.entries[k + backend::group_size];
      const auto row = static_cast<int>(entry.row);
      const int id = atoms.tags(row).id;
      bool is_in_doubt = false;
      RUNNEL_UNROLL
      for (int i = 0; i < Quad::size; ++i)
        is_in_doubt |= excluded[i].may_contain(id) | (row == own.rows[i]);
      if (!is_in_doubt) continue;
      const Vec3 position =
          read_position(atoms.positions, row) + entry.shift().times(atoms.grid.box);
      RUNNEL_UNROLL
      for (int i = 0; i < Quad::size; ++i) {
        if (row == own.rows[i] && entry.shift().is_zero()) entry.strike_out(i);
        if ((entry.listed_by() & 1U << i) == 0 || !excluded[i].may_contain(id)) continue;
        const Vec3 apart = read_position(atoms.positions, own.rows[i]) - position;
        if (excluded[i].contains(atoms.tags(row), apart, atoms.grid.box)) entry.strike_out(i);
      }
      column.entries[k] = entry;
    }
  }
};

}  // namespace

void build_quad_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                     double near_range, VectorView<Candidate> candidates,
                     QuadListViews<Writable> list, VectorView<KernelStatus> status) {
  device.for_each(
      "list candidates", rows_of(candidates), KOKKOS_LAMBDA(Index row) {
        candidates(row) = {triple_cast<float>(load(atoms.positions, row) - atoms.grid.low),
                           atoms.tags(row).type};
      });
  const auto range = static_cast<float>(atoms.grid.range + rounding_in_search(atoms.grid));
  device.launch(
      "build quad list", QuadMember::grid_for(rows_of(list.quads)),
      QuadListKernel{atoms, exclusions, range * range, static_cast<float>(near_range * near_range),
                     candidates, list, status});
}

}  // namespace runnel::md::internal
