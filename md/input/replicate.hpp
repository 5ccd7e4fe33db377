#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// Fills the system's box, which is `copies` times the `small` one, with copies of its atoms and
/// molecules. Copy c of atom a gets the place a + c N, with x counting fastest.
void replicate_atoms(System& system, const Box& small, Int3 copies);

}  // namespace runnel::md::internal
