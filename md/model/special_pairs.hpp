// The pairs of atoms that a few bonds join, and whose forces are therefore weighted.
#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// Lists of numbers, one list for each atom.
struct ListsByAtom {
  std::vector<int> starts;  ///< Where each atom's list begins, and then the end of the last.
  std::vector<int> entries;
};

/// `for_each_entry(add)` must call `add(atom, entry)` for every entry. It is called twice.
template <class ForEachEntry>
ListsByAtom list_by_atom(Index atoms, const ForEachEntry& for_each_entry) {
  ListsByAtom lists{std::vector<int>(atoms + 2), {}};
  for_each_entry([&](int atom, int /*entry*/) { ++lists.starts[atom + 2]; });
  for (Index atom = 0; atom < atoms; ++atom) lists.starts[atom + 2] += lists.starts[atom + 1];
  lists.entries.resize(lists.starts.back());
  for_each_entry([&](int atom, int entry) { lists.entries[lists.starts[atom + 1]++] = entry; });
  lists.starts.pop_back();
  return lists;
}

/// The pairs that neighbour lists must leave out. A pair's type is 0, 1 or 2, for atoms that are
/// one, two or three bonds apart by the shortest path. Throws InputError if there are too many,
/// or if the box is so small that one spans half of it.
std::vector<Term> special_pairs(const System& system);

/// Whether a special pair of this type still has a force.
bool has_force(const System& system, int type);

/// How far from an atom the others of its terms and of its rigid cluster may get.
double bonded_reach(const System& system);

}  // namespace runnel::md::internal
