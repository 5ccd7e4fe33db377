// Which bonds and angles SHAKE holds.
#pragma once

#include <set>

#include "runnel/md/model/system.hpp"

namespace runnel::md {

/// A bond within the group is held if its type is listed, or the type or mass of either atom.
struct ConstraintChoice {
  Group group{};
  std::set<int> bond_types{};
  std::set<int> atom_types{};
  std::vector<double> masses{};  ///< A mass within 0.1 of one of these counts.
  /// An angle of these types is held if its two bonds are, and its centre has no others that are.
  std::set<int> angle_types{};
};

/// The lengths are the rest lengths of the bonds. Throws InputError, with the atoms, if held bonds
/// form anything but stars of up to four atoms.
std::vector<RigidCluster> find_clusters(const System& system, const ConstraintChoice& choice);

}  // namespace runnel::md
