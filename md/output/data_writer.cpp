#include "runnel/md/output/data_writer.hpp"

#include <fmt/format.h>

namespace runnel::md {
namespace {

std::string coefficient_section(const System& system, Coefficients coefficients) {
  if (coefficients == Coefficients::none) return "";
  const bool all_pairs = coefficients == Coefficients::all_pairs;
  std::string text =
      fmt::format("\n{} Coeffs # {}\n\n", all_pairs ? "PairIJ" : "Pair", system.pair.style_name());
  for (int i = 0; i < system.types(); ++i) {
    for (int j = i; j < (all_pairs ? system.types() : i + 1); ++j) {
      const LennardJones pair = system.pair.between(i, j);
      if (!all_pairs) {
        text += fmt::format("{} {} {}\n", i + 1, pair.epsilon, pair.sigma);
        continue;
      }
      text += fmt::format("{} {} {} {} {}", i + 1, j + 1, pair.epsilon, pair.sigma, pair.cutoff);
      text += system.pair.uses_charges() ? fmt::format(" {}\n", pair.coulomb_cutoff) : "\n";
    }
  }
  return text;
}

}  // namespace

std::string data_file_text(const System& system, Coefficients coefficients) {
  const Atoms& atoms = system.atoms;
  std::string text = fmt::format(
      "LAMMPS data file from Runnel, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n\n",
      system.step, system.units.name, atoms.size(), system.types());
  const auto out = std::back_inserter(text);
  for (int axis = 0; axis < 3; ++axis) {
    fmt::format_to(out, "{0} {1} {2}lo {2}hi\n", system.box.low[axis], system.box.high[axis],
                   "xyz"[axis]);
  }
  text += "\nMasses\n\n";
  for (int type = 0; type < system.types(); ++type)
    fmt::format_to(out, "{} {}\n", type + 1, system.masses[type]);
  text += coefficient_section(system, coefficients);
  if (atoms.size() == 0) return text;

  fmt::format_to(out, "\nAtoms # {}\n\n", system.atom_style());
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    fmt::format_to(out, "{} {} ", atoms.ids[atom], atoms.types[atom] + 1);
    if (system.has_charges) fmt::format_to(out, "{} ", atoms.charges[atom]);
    fmt::format_to(out, "{} {}\n", fmt::join(atoms.positions[atom], " "),
                   fmt::join(atoms.crossings[atom], " "));
  }
  text += "\nVelocities\n\n";
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    fmt::format_to(out, "{} {}\n", atoms.ids[atom], fmt::join(atoms.velocities[atom], " "));
  }
  return text;
}

}  // namespace runnel::md
