// LAMMPS's thermo keywords.
#pragma once

#include "runnel/md/simulation.hpp"

namespace runnel::md::internal {

struct ThermoStyle {
  std::vector<std::string> columns{"step", "temp", "epair", "emol", "etotal", "press"};
  /// Whether energies are divided by the number of atoms. By default they are in LJ units only.
  std::optional<bool> per_atom;
  std::optional<std::string> format;  ///< It is printf's, for one real number.
  bool is_multiline = false;
  bool adds_volume = true;  ///< Whether a barostat's volume follows the columns.

  static ThermoStyle multi() {
    return {{"etotal", "ke", "temp", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl", "ecoul",
             "elong", "press"},
            std::nullopt,
            std::nullopt,
            true};
  }
};

/// What a keyword's value comes from.
struct Readings {
  const System& system;
  const Thermo& thermo;
  double atoms;
};

struct ThermoKeyword {
  enum Kind { count, setting, measured, energy };

  const char* heading;
  Kind kind;
  std::function<double(const Readings&)> value;
};

/// Throws InputError for one that is not supported.
const ThermoKeyword& thermo_keyword(const std::string& name);
/// Whether a script that is only being checked gets a stand-in for its value.
bool needs_atoms(const std::string& keyword);

}  // namespace runnel::md::internal
