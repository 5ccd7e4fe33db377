// Runs a LAMMPS input script.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "md/system.hpp"
#include "support/text.hpp"

namespace runnel::md {

struct Script {
  TextFile file;
  std::vector<std::pair<std::string, std::string>> variables;  ///< From `-var`.
};

/// The most that a script asks for at once.
struct Demand {
  Index atoms = 0;
  double mean_neighbors = 0;
  Index runs = 0;

  double device_bytes() const;
  double host_bytes() const;
};

/// Goes through the script without making an atom. Throws one InputError that lists every line
/// which is wrong or unsupported.
Demand check_script(const Script& script);

struct Hooks {
  std::function<void(const std::string&)> print;
  std::function<void(System&, Index steps)> run;
};

/// Carries out a script that has passed `check_script`.
void run_script(const Script& script, const Hooks& hooks);

}  // namespace runnel::md
