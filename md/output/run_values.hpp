#pragma once

#include <set>

#include "runnel/md/output/computes.hpp"
#include "runnel/md/output/thermo.hpp"

namespace runnel::md::internal {

/// What `f_ID` stands for.
struct FixOutput {
  enum Kind { none, energy_taken, replaced_force };

  Kind kind = none;
  std::size_t number = 0;  ///< Among the run's integrators, or among its fixed forces.
};

/// The values of thermo keywords, computes and fixes, as of the latest measurement.
class RunValues {
 public:
  Computes computes;
  std::map<std::string, FixOutput> fixes;
  RunFacts facts;
  /// While a script is only checked, nothing is measured, and values are stand-ins.
  bool has_stand_ins = false;

  /// `rehearse` must ask for every value that the run will, so that those are measured.
  void begin_run(const System& system, const ThermoStyle& style, bool minimizes,
                 const std::function<void()>& rehearse);
  bool needs_snapshots() const { return measured_.parts != Needs::thermo; }
  bool needs_results() const { return measured_.parts == Needs::forces_and_energies; }
  const std::vector<Statistic>& statistics() const { return statistics_; }
  bool needs_details() const { return measured_.details; }
  /// Whether energies are divided by the number of atoms.
  bool is_per_atom() const { return is_per_atom_; }

  // At a step with both, the snapshot comes first.
  void take(const PerAtom& computed) { computed_ = computed; }
  void take(const Thermo& thermo, const System& system);
  void take_stand_ins(Index steps);
  const PerAtom& computed() const { return computed_; }

  /// As in a formula. Throws InputError if the name is unknown, or needs a run.
  double value_of(const std::string& name, const System& system, Index atoms) const;
  /// In a column, extensive computes and fixes are divided as energies are.
  double value_in_column(const std::string& name, const System& system, Index atoms) const;

 private:
  struct Measurements {
    Needs parts = Needs::thermo;
    bool details = false;
  };
  /// What a rehearsal has asked for.
  struct Wanted {
    std::set<std::string> computes;
    bool details;
  };

  void plan_measurements(const System& system, bool minimizes);
  /// Whether the value can be worked out now, or else must have a stand-in.
  bool is_measured(const std::string& name, Measurements needed, const System& system) const;
  double value_of_fix(const std::string& name, const Reference& reference,
                      const System& system) const;

  Measurements measured_;
  std::vector<Statistic> statistics_;
  mutable std::optional<Wanted> wanted_;
  std::optional<Thermo> latest_;
  Thermo shown_;  ///< The same through the thermo's own computes.
  PerAtom computed_;
  // As in LAMMPS, a change of the style takes effect only with the next run.
  bool is_per_atom_ = false;
  std::string temperature_;
  std::string pressure_;
};

}  // namespace runnel::md::internal
