// The check of molecules, written plainly on the host.
#pragma once

#include "runnel/md/forces/pair/style.hpp"
#include "runnel/md/model/rigid_terms.hpp"

namespace runnel::md::internal {

/// Adds the atom's share of its bonds, angles, dihedrals and impropers.
void add_bonded_terms(DirectSum& sum, const System& system, Index atom, const RigidTerms& rigid);

/// Throws WrongAnswer if a constrained distance is further off than SHAKE's settings explain.
void verify_constraints(const System& system);

}  // namespace runnel::md::internal
