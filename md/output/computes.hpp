// LAMMPS's computes. Those that need more than the thermo's totals have the devices measure
// Statistics. Where those cannot serve, as between runs, they work on the host's atoms.
#pragma once

#include "runnel/md/simulation.hpp"

namespace runnel::md::internal {

/// Such as `c_msd[4]` or `f_bath`.
struct Reference {
  bool is_to_fix;
  std::string id;
  std::optional<Index> element;  ///< Counted from 1.

  /// Nothing for another kind of word. Throws InputError for a bad index.
  static std::optional<Reference> in(const std::string& word);
  /// Throws InputError unless what has a scalar or not, and a vector of this length, can be meant.
  void require_shape(bool has_scalar, Index length) const;
};

struct Compute {
  enum Style { temp, pe, ke, pressure, msd, pe_of_atom, ke_of_atom, reduce };

  Style style;
  std::string group = "all";
  std::string
      temperature{};  ///< The compute that gives a pressure its kinetic part, if it has one.
  bool has_virial = true;
  bool removes_drift = false;  ///< Whether displacements are relative to the centre of mass.
  std::string mode{};          ///< How the inputs are reduced.
  std::vector<std::string> inputs{};

  // As in LAMMPS, these stay as they were at the start of the run if atoms are lost.
  double freedom = 0;
  double atoms = 0;
  /// Where its numbers begin among the statistics of the latest run, if they are there.
  std::optional<std::size_t> first_statistic{};

  bool is_per_atom() const { return style == pe_of_atom || style == ke_of_atom; }
  bool has_scalar() const { return style != msd && inputs.size() <= 1; }
  Index vector_length() const;
  bool is_extensive(const Reference& reference) const;
};

/// What values are worked out from.
struct Moment {
  const System& system;
  const Thermo& thermo;
  const PerAtom& computed;
};

/// The parts of a Moment that must be up to date. Each includes those before it.
enum class Needs { thermo, atoms, forces_and_energies };

using ValueOfAtom = std::function<double(Index atom)>;

/// The methods that take a Moment are collective. All throw InputError.
class Computes {
 public:
  std::map<std::string, Compute> by_id{{"thermo_temp", {Compute::temp}},
                                       {"thermo_press", {Compute::pressure, "all", "thermo_temp"}},
                                       {"thermo_pe", {Compute::pe}}};

  const Compute& named(const std::string& id) const;
  const Compute& named(const std::string& id, Compute::Style style) const;
  void begin_run(const System& system);

  // These two also find what is wrong with a compute, and must come before its value.
  Needs needs_of(const std::string& id, const System& system) const;
  /// For `x`, `vx`, `fx` and so on, and for a compute of each atom.
  Needs needs_of_atoms(const std::string& input, const System& system) const;

  /// Adds the compute's numbers to a run's statistics, unless the devices cannot measure them.
  void add_statistics(const std::string& id, const System& system, bool minimizes,
                      std::vector<Statistic>& statistics);

  double value(const Reference& reference, const Moment& now) const;
  ValueOfAtom values_of_atoms(const std::string& input, const Moment& now) const;
  /// The thermo with the temperature, kinetic energy and pressure of these computes.
  Thermo seen_through(const std::string& temperature, const std::string& pressure,
                      const Moment& now) const;

 private:
  using Tensor = std::array<double, 6>;

  Tensor pressure_of(const Compute& compute, const Moment& now) const;
  double reduced(const Compute& compute, int element, const Moment& now) const;
  std::vector<Statistic> statistics_of(const std::string& id) const;
  Statistic statistic_of_input(const Compute& compute, const std::string& input) const;
};

/// What a compute's displacements are measured to, for each atom.
std::vector<Point> places_for(const Compute& compute, const System& system);

}  // namespace runnel::md::internal
