#pragma once

#include <map>

#include "runnel/md/output/dump.hpp"
#include "runnel/md/output/hooks.hpp"
#include "runnel/md/output/thermo.hpp"

namespace runnel::md::internal {

/// What a script wants printed and dumped during its runs.
class RunOutput {
 public:
  ThermoStyle thermo;
  std::map<std::string, Dump> dumps;
  /// Evaluates a column such as "v_x".
  std::function<double(const std::string&)> variable_value;

  /// Prints the table's header, and gives the options with which a run prints the rest.
  RunOptions begin_run(const System& system, const Hooks& hooks);
  /// Stands in for a run while a script is checked: it tries the columns, and moves the clock on.
  void rehearse_run(System& system, Index steps);

  /// Gives a keyword's value as last printed. Throws InputError if it is unknown, or needs a run.
  double value_of(const std::string& keyword, const System& system, Index atoms) const;

 private:
  std::vector<std::string> columns(const System& system) const;
  std::string header(const System& system) const;
  std::string row(const System& system) const;

  std::optional<Thermo> latest_;
  bool per_atom_ = false;  ///< As in LAMMPS, `norm` takes effect only with the next run.
};

}  // namespace runnel::md::internal
