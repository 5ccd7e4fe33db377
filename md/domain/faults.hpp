// Why a molecule's forces could not be computed. A kernel that meets a fault also gives the atom a
// NaN force, so the host hears of a lost atom, and then asks for the fault.
#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// The first four are in the order of TermKind. Each is reported with the number of its culprit.
enum Fault {
  scattered_bond,  ///< One of the term's atoms is neither this rank's nor a ghost.
  scattered_angle,
  scattered_dihedral,
  scattered_improper,
  broken_bond,
  off_the_mesh,   ///< Its culprit is an atom.
  unconstrained,  ///< Its culprit is a rigid cluster.
  fault_kinds
};

std::string describe(const System& system, Fault fault, Index culprit);

}  // namespace runnel::md::internal
