// The special pairs, which neighbour lists leave out.
#pragma once

#include <algorithm>

#include "runnel/md/domain/particles.hpp"
#include "runnel/md/model/special_pairs.hpp"

namespace runnel::md::internal {

/// One atom's special partners.
struct Excluded {
  const int* ids = nullptr;  ///< They ascend.
  int count = 0;
  int lowest = 0;
  int highest = -1;

  /// Of a partner's periodic copies, only the nearest is special.
  KOKKOS_INLINE_FUNCTION bool contains(int id, Vec3 apart, Vec3 box) const {
    if (id < lowest || id > highest) return false;
    bool found = false;
    for (int i = 0; i < count; ++i) found = found || ids[i] == id;
    return found && 2 * fabs(apart.x) <= box.x && 2 * fabs(apart.y) <= box.y &&
           2 * fabs(apart.z) <= box.z;
  }
};

struct ExclusionViews {
  VectorView<const int> starts;  ///< Empty if there are no special pairs.
  VectorView<const int> partners;

  KOKKOS_INLINE_FUNCTION Excluded of(int id) const {
    if (rows_of(starts) == 0 || starts(id) == starts(id + 1)) return {};
    const int* ids = &partners(starts(id));
    const int count = starts(id + 1) - starts(id);
    return {ids, count, ids[0], ids[count - 1]};
  }
};

class Exclusions {
 public:
  Exclusions(Runtime& runtime, DeviceLane& lane, Index atoms, const std::vector<Term>& pairs) {
    ListsByAtom lists;
    if (!pairs.empty()) {
      lists = list_by_atom(atoms, [&](const auto& add) {
        for (const Term& pair : pairs) {
          add(pair.atoms[0], pair.atoms[1]);
          add(pair.atoms[1], pair.atoms[0]);
        }
      });
      const auto entries = lists.entries.begin();
      for (Index atom = 0; atom < atoms; ++atom)
        std::sort(entries + lists.starts[atom], entries + lists.starts[atom + 1]);
    }
    starts_ = runtime.vector_from("exclusion starts", lists.starts, lane);
    partners_ = runtime.vector_from("exclusions", lists.entries, lane);
  }

  bool empty() const { return partners_.size() == 0; }
  auto views() const { return bundle<ExclusionViews>(in(starts_), in(partners_)); }

 private:
  Vector<int> starts_;
  Vector<int> partners_;
};

}  // namespace runnel::md::internal
