// An atom's signature is all that ties it to other atoms and to fixes. It names the other atoms by
// how far their ids are from its own, so the atoms of like molecules share a few signatures. Every
// rank has those, and an atom that migrates takes only its signature's number along.
#pragma once

#include <cstdint>

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

struct Signature {
  /// A bit for each fix, in the order of `Memberships`.
  std::uint32_t fixes = 0;
  std::uint32_t sides = 0;  ///< Of the system's exclusions.
  RigidCluster cluster{};   ///< It has no atoms if this one is free.
  /// Those that exert a force, by TermKind.
  std::array<std::vector<Term>, term_kinds.size()> terms;
  /// With the lower id first, and in the order of the partners' ids.
  std::vector<Term> special_pairs;
  std::vector<char> groups;  ///< Whether it is in each of the watched ones.
};

struct Signatures {
  /// Collective. Throws InputError as SpecialPairs does.
  Signatures(const System& system, const std::vector<Group>& watched);

  int of(Index atom) const { return by_atom.empty() ? 0 : by_atom[atom]; }

  bool has_groups = false;  ///< Whether some fix acts on only some atoms.
  std::vector<Signature> all;
  std::vector<int> by_atom;  ///< For the atoms that this rank owns. Empty if all have the first.
  std::vector<Index> own_atoms;  ///< How many of those have each signature.
};

}  // namespace runnel::md::internal
