// The pairs that neighbour lists leave out: special ones, and those between excluded groups.
#pragma once

#include <climits>

#include "runnel/md/domain/particles.hpp"
#include "runnel/md/molecules/signatures.hpp"

namespace runnel::md::internal {

/// One atom's.
struct Excluded {
  int own_id = 0;
  const int* offsets = nullptr;  ///< Of their ids. They ascend.
  int count = 0;
  // Most atoms are ruled out by these two ids alone.
  int lowest = 0;
  int highest = -1;
  const std::uint32_t* sides = nullptr;  ///< By signature.
  std::uint32_t opposite_sides = 0;
  std::uint64_t first_offsets = 0;  ///< A bit for each of the 64 offsets from the first on.

  KOKKOS_INLINE_FUNCTION bool may_contain(int id) const { return id >= lowest && id <= highest; }

  /// Of a partner's periodic copies, only the nearest is special.
  KOKKOS_INLINE_FUNCTION bool contains(const Tag& atom, Vec3 apart, Vec3 box) const {
    if (!may_contain(atom.id)) return false;
    if (opposite_sides != 0 && (sides[atom.signature] & opposite_sides) != 0) return true;
    return is_partner(atom.id - own_id) && 2 * fabs(apart.x) <= box.x &&
           2 * fabs(apart.y) <= box.y && 2 * fabs(apart.z) <= box.z;
  }

  KOKKOS_INLINE_FUNCTION bool is_partner(int offset) const {
    if (count == 0 || offset < offsets[0]) return false;
    if (offset - offsets[0] < 64) return (first_offsets >> (offset - offsets[0]) & 1) != 0;
    int i = count - 1;
    while (offsets[i] > offset) --i;
    return offsets[i] == offset;
  }
};

struct ExclusionViews {
  VectorView<const int> starts;  ///< By signature.
  VectorView<const int> offsets;
  VectorView<const std::uint64_t> first_offsets;  ///< By signature.
  VectorView<const std::uint32_t> sides;  ///< By signature. Empty if no groups are excluded.

  KOKKOS_INLINE_FUNCTION Excluded of(const Tag& atom) const {
    const Excluded special = special_partners_of(atom);
    const std::uint32_t own = rows_of(sides) > 0 ? sides(atom.signature) : 0;
    if (own == 0) return special;
    constexpr std::uint32_t first_sides = 0x55555555;
    const std::uint32_t opposite = (own & first_sides) << 1 | (own >> 1 & first_sides);
    return {atom.id, special.offsets, special.count, 0,
            INT_MAX, &sides(0),       opposite,      special.first_offsets};
  }

  KOKKOS_INLINE_FUNCTION Excluded special_partners_of(const Tag& atom) const {
    const int count =
        rows_of(offsets) > 0 ? starts(atom.signature + 1) - starts(atom.signature) : 0;
    if (count == 0) return {};
    const int* own = &offsets(starts(atom.signature));
    return {atom.id,
            own,
            count,
            atom.id + own[0],
            atom.id + own[count - 1],
            nullptr,
            0,
            first_offsets(atom.signature)};
  }
};

class Exclusions {
 public:
  Exclusions(Runtime& runtime, DeviceLane& lane, const Signatures& signatures) {
    std::vector<int> starts{0};
    std::vector<int> offsets;
    std::vector<std::uint64_t> first_offsets;
    std::vector<std::uint32_t> sides;
    bool has_sides = false;
    for (const Signature& signature : signatures.all) {
      std::uint64_t& bits = first_offsets.emplace_back();
      for (const Term& pair : signature.special_pairs) {
        offsets.push_back(pair.atoms[0] + pair.atoms[1]);  // One of the two is 0.
        const int beyond_first = offsets.back() - offsets[starts.back()];
        if (beyond_first < 64) bits |= std::uint64_t{1} << beyond_first;
      }
      starts.push_back(static_cast<int>(offsets.size()));
      sides.push_back(signature.sides);
      has_sides = has_sides || signature.sides != 0;
    }
    if (!has_sides) sides.clear();
    sides_ = runtime.vector_from("sides of exclusions", sides, lane);
    starts_ = runtime.vector_from("exclusion starts", starts, lane);
    offsets_ = runtime.vector_from("exclusions", offsets, lane);
    first_offsets_ = runtime.vector_from("first exclusions", first_offsets, lane);
  }

  bool empty() const { return offsets_.size() == 0 && sides_.size() == 0; }
  auto views() const {
    return bundle<ExclusionViews>(in(starts_), in(offsets_), in(first_offsets_), in(sides_));
  }

 private:
  Vector<int> starts_;
  Vector<int> offsets_;
  Vector<std::uint64_t> first_offsets_;
  Vector<std::uint32_t> sides_;
};

}  // namespace runnel::md::internal
