// What the commands of a script share.
#pragma once

#include <map>

#include "md/interpreter.hpp"
#include "md/lattice.hpp"
#include "md/script.hpp"

namespace runnel::md {

struct ScriptState {
  const Hooks* hooks = nullptr;  ///< Null while the script is only being checked.
  System system;
  Variables variables;
  std::optional<Lattice> lattice;
  std::map<std::string, Box> regions;
  std::optional<std::string> nve_fix;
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

/// A command takes the words that it understands; any left over are refused.
using Commands = std::map<std::string, void (*)(ScriptState&, Words&)>;

/// The commands that build the box and its atoms.
Commands setup_commands();
/// The commands that say how the atoms move, and run them.
Commands run_commands();

}  // namespace runnel::md
