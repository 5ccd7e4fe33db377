// What a pair style writes its direct sum with.
#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// The error that rounding may cause, as a share of the size of what was summed.
inline constexpr double rounding_tolerance = 1e-9;

/// Another atom, or a periodic copy of one, as seen from the atom that is checked.
struct Nearby {
  Index atom;
  Vec3 offset;
  double distance;
};

/// Every atom within `reach` of this one, which is itself left out.
std::vector<Nearby> atoms_near(const System& system, Index atom, double reach);

/// A value, with the size of the largest parts that cancelled in it.
struct Scaled {
  double value = 0;
  double scale = 0;
};

/// One atom's force and energy. Their scales are the errors that a correct answer may have.
struct DirectSum {
  std::array<Scaled, 3> force;
  Scaled energy;

  /// Adds half of a pair's energy and all of its repulsion, if it lies within the cutoff.
  void add(const Nearby& other, double cutoff, Scaled pair_energy, Scaled repulsion,
           double accuracy = rounding_tolerance);
};

/// Calls `add_pair(sum, other, coefficients)` for each atom within the longest cutoff.
template <class AddPair>
DirectSum sum_over_pairs(const System& system, Index atom, const AddPair& add_pair) {
  const std::vector<int>& types = system.atoms.types;
  DirectSum sum;
  for (const Nearby& other : atoms_near(system, atom, system.pair.longest_cutoff()))
    add_pair(sum, other, system.pair.between(types[atom], types[other.atom]));
  return sum;
}

}  // namespace runnel::md::internal
