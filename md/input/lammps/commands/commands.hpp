// What the commands of a script share.
#pragma once

#include <limits>
#include <map>

#include "runnel/md/input/lammps/eam_file.hpp"
#include "runnel/md/input/lammps/interpreter.hpp"
#include "runnel/md/input/lammps/script.hpp"
#include "runnel/md/input/lammps/variables.hpp"
#include "runnel/md/input/lattice.hpp"
#include "runnel/md/output/run_output.hpp"

namespace runnel::md::internal {

inline constexpr Index largest_count = std::numeric_limits<int>::max() - 1;

struct ScriptState {
  const Script* script = nullptr;
  const Hooks* hooks = nullptr;  ///< Null while the script is only being checked.
  System system;
  Variables variables;
  std::optional<Lattice> lattice;
  std::map<std::string, Box> regions;
  std::map<Index, Funcfl> funcfl_by_type;
  std::optional<std::string> moving_fix;
  RunOutput output;
  double largest_id = 0;
  std::uint64_t digest = 0;
  Demand demand;

  bool checking() const { return hooks == nullptr; }
  bool has_box() const { return system.types() > 0; }
  void print(const std::string& line) const {
    if (!checking()) hooks->print(line);
  }
};

/// An error that may only be the result of an earlier line's.
struct MissingPrerequisite : InputError {
  using InputError::InputError;
};

inline void require(bool done, const std::string& what) {
  if (!done) throw MissingPrerequisite(what + " must come first");
}

void require_masses(const ScriptState& state);
void require_complete_pair_style(const ScriptState& state);

/// A command takes the words that it understands; any left over are refused.
using Commands = std::map<std::string, void (*)(ScriptState&, Words&)>;

/// The commands that build the box and its atoms.
Commands setup_commands();
Commands pair_commands();
Commands output_commands();
/// The commands that say how the atoms move, and run them.
Commands run_commands();

}  // namespace runnel::md::internal
