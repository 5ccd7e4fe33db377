#include "runnel/md/model/special_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/support/error.hpp"

namespace runnel::md::internal {
namespace {

bool is_special(const System& system, int type) {
  const PairWeights weights = system.topology.special[type];
  // LAMMPS's EAM has no weights, so only a pair that is left out altogether differs.
  if (system.pair.is_embedded_atom()) return weights.van_der_waals == 0 && weights.coulomb == 0;
  return weights.van_der_waals != 1 || (system.pair.uses_charges() && weights.coulomb != 1);
}

/// The lists and the special pairs' kernel must agree on which copy of a partner is the nearest.
void require_one_nearest_image(const System& system, const std::vector<Term>& pairs) {
  const Box& box = system.box;
  const double reach = system.topology.has_end_pairs() ? HUGE_VAL : system.list_range();
  const Atoms& atoms = system.atoms;
  for (int axis = 0; axis < 3; ++axis) {
    const double half = box.length(axis) / 2;
    if (reach < half) continue;
    for (const Term& pair : pairs) {
      const double apart =
          std::abs(atoms.positions[pair.atoms[0]][axis] - atoms.positions[pair.atoms[1]][axis]);
      if (std::abs(apart - half) > system.neighbor.skin) continue;
      throw InputError(
          fmt::format("atoms {} and {} are a few bonds apart, and also half the box along {}; "
                      "replicate the box",
                      atoms.ids[pair.atoms[0]], atoms.ids[pair.atoms[1]], "xyz"[axis]));
    }
  }
}

}  // namespace

std::vector<Term> special_pairs(const System& system) {
  const std::vector<Term>& bonds = system.topology[TermKind::bond].list;
  int levels = 3;
  while (levels > 0 && !is_special(system, levels - 1)) --levels;
  if (bonds.empty() || levels == 0) return {};
  const ListsByAtom partners = list_by_atom(system.atoms.size(), [&](const auto& add) {
    for (const Term& bond : bonds) {
      add(bond.atoms[0], bond.atoms[1]);
      add(bond.atoms[1], bond.atoms[0]);
    }
  });

  std::vector<Term> pairs;
  std::vector<int> reached_from(system.atoms.size(), -1);
  std::vector<int> reached;
  for (int atom = 0; atom < system.atoms.size(); ++atom) {
    reached = {atom};
    reached_from[atom] = atom;
    for (std::size_t level = 0, next = 0; level < static_cast<std::size_t>(levels); ++level) {
      const auto type = static_cast<int>(level);
      for (const std::size_t end = reached.size(); next < end; ++next) {
        const int via = reached[next];
        for (int entry = partners.starts[via]; entry < partners.starts[via + 1]; ++entry) {
          const int other = partners.entries[entry];
          if (std::exchange(reached_from[other], atom) == atom) continue;
          reached.push_back(other);
          if (other > atom && is_special(system, type)) pairs.push_back({type, {atom, other}});
        }
      }
    }
    if (static_cast<Index>(pairs.size()) > most_terms)
      throw InputError(fmt::format("the bonds join over {} special pairs", most_terms));
  }
  require_one_nearest_image(system, pairs);
  return pairs;
}

bool has_force(const System& system, int type) {
  const PairWeights weights = system.topology.special[type];
  return weights.van_der_waals != 0 || (system.pair.uses_charges() && weights.coulomb != 0) ||
         syntax_of(system.pair.style).is_screened;
}

double bonded_reach(const System& system) {
  constexpr double stretch = 1.2;
  const Topology& topology = system.topology;
  const Terms& bonds = topology[TermKind::bond];
  double longest = 0;
  for (const Term& bond : bonds.list) {
    const auto& positions = system.atoms.positions;
    const Vec3 apart = system.box.nearest_image(positions[bond.atoms[0]], positions[bond.atoms[1]]);
    longest = std::max(longest, bonds.style == BondedStyle::fene ? bonds.coefficients[bond.type][1]
                                                                 : stretch * apart.length());
  }
  int bonds_across = system.constraints.clusters.empty() ? 1 : 2;
  for (const TermKind kind : term_kinds) {
    if (topology[kind].exert_forces()) bonds_across = std::max(bonds_across, atoms_in(kind) - 1);
  }
  return bonds_across * longest;
}

}  // namespace runnel::md::internal
