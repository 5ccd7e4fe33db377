#include "runnel/md/output/data_writer.hpp"

#include <fmt/format.h>

namespace runnel::md {
namespace {

/// The same values, in the same order, that `pair_coeff` takes.
std::string pair_values(const PairSettings& settings, int i, int j, bool with_cutoffs) {
  const LennardJones pair = settings.between(i, j);
  std::string both = fmt::format("{} {}", pair.epsilon, pair.sigma);
  if (internal::syntax_of(settings.style).is_switched) {
    const LennardJones ends = settings.between_ends_of_dihedral(i, j);
    return fmt::format("{} {} {}", both, ends.epsilon, ends.sigma);
  }
  if (!with_cutoffs) return both;
  if (settings.most_cutoffs() == 1) return fmt::format("{} {}", both, pair.cutoff);
  return fmt::format("{} {} {}", both, pair.cutoff, pair.coulomb_cutoff);
}

std::string pair_section(const System& system, Coefficients coefficients) {
  // LAMMPS writes none for the other styles.
  const PairSettings& pair = system.pair;
  if (pair.style == PairStyle::none || pair.style == PairStyle::lj_cut_coul_dsf ||
      !internal::syntax_of(pair.style).is_lennard_jones()) {
    return "";
  }
  const bool all_pairs = coefficients == Coefficients::all_pairs;
  std::string text =
      fmt::format("\n{} Coeffs # {}\n\n", all_pairs ? "PairIJ" : "Pair", pair.style_name());
  for (int i = 0; i < system.types(); ++i) {
    if (!all_pairs) text += fmt::format("{} {}\n", i + 1, pair_values(pair, i, i, false));
    for (int j = i; all_pairs && j < system.types(); ++j)
      text += fmt::format("{} {} {}\n", i + 1, j + 1, pair_values(pair, i, j, true));
  }
  return text;
}

std::string coefficient_section(const Terms& terms, TermKind kind) {
  if (!terms.exert_forces()) return "";
  std::string text = fmt::format("\n{} Coeffs # {}\n\n", heading_of(kind), name_of(terms.style));
  for (int type = 0; type < terms.types(); ++type)
    text += fmt::format("{} {}\n", type + 1, fmt::join(terms.coefficients[type], " "));
  return text;
}

void append_terms(std::string& text, const System& system, TermKind kind) {
  const Terms& terms = system.topology[kind];
  if (terms.size() > 0) text += fmt::format("\n{}s\n\n", heading_of(kind));
  const auto out = std::back_inserter(text);
  for (Index number = 0; number < terms.size(); ++number) {
    const Term& term = terms.list[number];
    fmt::format_to(out, "{} {}", number + 1, term.type + 1);
    for (int i = 0; i < atoms_in(kind); ++i)
      fmt::format_to(out, " {}", system.atoms.ids[term.atoms[i]]);
    text += '\n';
  }
}

}  // namespace

std::string data_file_text(const System& system, Coefficients coefficients) {
  const Atoms& atoms = system.atoms;
  std::string text = fmt::format(
      "LAMMPS data file from Runnel, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n",
      system.step, system.units.name, atoms.size(), system.types());
  const auto out = std::back_inserter(text);
  for (const TermKind kind : term_kinds) {
    const Terms& terms = system.topology[kind];
    if (terms.types() > 0)
      fmt::format_to(out, "{0} {2}s\n{1} {2} types\n", terms.size(), terms.types(), name_of(kind));
  }
  text += '\n';
  for (int axis = 0; axis < 3; ++axis) {
    fmt::format_to(out, "{0} {1} {2}lo {2}hi\n", system.box.low[axis], system.box.high[axis],
                   "xyz"[axis]);
  }
  text += "\nMasses\n\n";
  for (int type = 0; type < system.types(); ++type)
    fmt::format_to(out, "{} {}\n", type + 1, system.masses[type]);
  if (coefficients != Coefficients::none) {
    text += pair_section(system, coefficients);
    for (const TermKind kind : term_kinds) text += coefficient_section(system.topology[kind], kind);
  }
  if (atoms.size() == 0) return text;

  fmt::format_to(out, "\nAtoms # {}\n\n", system.atom_style());
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    fmt::format_to(out, "{} ", atoms.ids[atom]);
    if (system.allows(TermKind::bond))
      fmt::format_to(out, "{} ", system.topology.molecule_of(atom));
    fmt::format_to(out, "{} ", atoms.types[atom] + 1);
    if (system.has_charges) fmt::format_to(out, "{} ", atoms.charges[atom]);
    fmt::format_to(out, "{} {}\n", fmt::join(atoms.positions[atom], " "),
                   fmt::join(atoms.crossings[atom], " "));
  }
  text += "\nVelocities\n\n";
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    fmt::format_to(out, "{} {}\n", atoms.ids[atom], fmt::join(atoms.velocities[atom], " "));
  }
  for (const TermKind kind : term_kinds) append_terms(text, system, kind);
  return text;
}

}  // namespace runnel::md
