// LAMMPS's output lines, in the form that test harnesses parse.
#pragma once

#include <string>

#include "md/simulation.hpp"

namespace runnel::md {

std::string thermo_header();
/// Energies are for one atom in LJ units, and totals otherwise.
Thermo as_printed(const System& system, Thermo thermo);
std::string thermo_row(const System& system, const Thermo& thermo);
std::string run_summary(const System& system, Index steps, const RunResult& result);
std::string wall_time_line(double seconds);

/// In millions of atom-steps a second.
double rate_of(const System& system, Index steps, const RunResult& result);

}  // namespace runnel::md
