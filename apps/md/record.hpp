// One verified MD run, and its record.
#pragma once

#include "apps/session/session.hpp"
#include "runnel/md/input/lammps/interpreter.hpp"

namespace runnel::apps {

struct MdOutcome {
  Record record{"md", Status::passed};
  md::RunResult result;
  Index atoms_verified = 0;
};

/// Throws EnvironmentError, with the number of atoms that would fit, unless the script's do.
void require_memory(const FreeMemory& free, const md::Demand& demand);

/// Collective. The fingerprint's tolerance depends on how far earlier runs took the system.
MdOutcome simulate(const ProcessGrid& ranks, md::System& system, Index steps,
                   md::RunOptions options, Meter& meter, Index steps_before = 0);

}  // namespace runnel::apps
