#pragma once

#include <cstddef>
#include <functional>

#include "runnel/md/model/system.hpp"
#include "runnel/md/statistic.hpp"
#include "runnel/md/timings.hpp"

namespace runnel::md {

/// Totals over the system, in its units.
struct Thermo {
  double temperature = 0;
  double van_der_waals_energy = 0;
  double coulomb_energy = 0;
  double kinetic_energy = 0;
  std::array<double, 6> pressure_tensor{};  ///< xx, yy, zz, xy, xz, yz.
  Index elapsed_steps = 0;                  ///< Counted from the start of the run.
  double elapsed_seconds = 0;
  double long_range_energy = 0;
  double tail_energy = 0;  ///< It is part of the van der Waals energy.
  double bond_energy = 0;
  double angle_energy = 0;
  double dihedral_energy = 0;
  double improper_energy = 0;
  std::array<double, 6> motion{};  ///< The sums of m v v, as energies, in the pressure's order.
  Index neighbor_builds = 0;
  Index dangerous_builds = 0;
  bool ends_early = false;  ///< Whether a minimisation stops here, before its last step.

  // These are measured only for `detailed_thermo`.
  double force_norm = 0;
  double largest_force = 0;              ///< Of all components.
  std::vector<Point> replaced_forces{};  ///< The total that each fixed force took the place of.
  std::vector<double> energies_taken{};  ///< By each integrator, from the atoms.

  std::vector<double> statistics{};  ///< Those that the RunOptions ask for.

  double pair_energy() const { return van_der_waals_energy + coulomb_energy + long_range_energy; }
  double bonded_energy() const {
    return bond_energy + angle_energy + dihedral_energy + improper_energy;
  }
  double potential_energy() const { return pair_energy() + bonded_energy(); }
  double pressure() const {
    return (pressure_tensor[0] + pressure_tensor[1] + pressure_tensor[2]) / 3;
  }
};

/// The results of each atom that the system holds, in the same order.
struct PerAtom {
  std::vector<Point> forces;
  std::vector<double> energies;      ///< Without the mesh's and the tail's.
  std::vector<Point> mesh_forces{};  ///< The mesh's part of the forces, if there is one.
};

/// Conjugate gradients, by Polak and Ribiere. A step is the search along one line. Of the fixes
/// only fixed forces act, and the atoms keep their velocities.
struct Minimization {
  double energy_tolerance = 0;  ///< For a step's change, as a share of the energy.
  double force_tolerance = 0;   ///< For the norm of all forces.
  Index most_evaluations = INT64_MAX;
  double longest_move = 0.1;     ///< Along any axis in one step, so that overlaps part gently.
  bool is_per_atom = false;      ///< Whether energies are judged for one atom, and not as totals.
  bool takes_all_steps = false;  ///< If so, the atoms stay where they are once it has stopped.

  /// Half the skin must cover the longest line, which is along a diagonal.
  double least_skin() const { return 3.5 * longest_move; }
};

struct MinimizationResult {
  std::string reason;  ///< Why it stopped, in LAMMPS's words.
  Index evaluations = 0;
  Thermo start{};
  double next_to_last_energy = 0;
};

/// The callbacks are made on every rank, with the system's step and time up to date.
struct RunOptions {
  /// Lowers the shared memory that a tile may use below the card's.
  std::size_t shared_bytes_cap = SIZE_MAX;
  std::function<void(const Thermo&)> on_thermo;
  /// At the steps for which it is true, the system's atoms are updated for `on_snapshot`.
  std::function<bool(Index step)> wants_snapshot;
  std::function<void(const PerAtom&)> on_snapshot;
  /// The result has the thermo of this step, counted from the start of the run.
  Index sampled_step = 0;
  /// At the steps for which it is true, `on_thermo` is called too.
  std::function<bool(Index step)> wants_thermo{};
  /// Steps that have a snapshot may be given a new neighbour list too.
  std::function<bool(Index step)> wants_new_list{};
  bool detailed_thermo = false;
  bool snapshots_have_results = true;  ///< If not, `on_snapshot` gets an empty PerAtom, and sooner.
  /// If not, atoms that have left the box since the last list stay outside it, as in LAMMPS.
  bool wraps_at_end = true;
  /// With this the run lowers the energy instead. It needs double precision, and no constraints.
  std::optional<Minimization> minimization{};
  /// For whoever prints the result: the script wants only the time of the loop.
  bool is_brief = false;
  /// A CPU then lists the neighbours of long cutoffs as a GPU does, which is slower there.
  bool lists_as_a_gpu = false;
  std::vector<Statistic> statistics{};
};

struct RunResult {
  double loop_seconds = 0;  ///< As in LAMMPS, it leaves out the set-up and the first forces.
  Index neighbor_builds = 0;
  Index dangerous_builds = 0;
  bool used_tiles = false;  ///< False if the last list was the one in global memory.
  Timings timings;
  Thermo last_thermo;
  PerAtom final_state;  ///< From a fresh neighbour list, and without baths or constraints.
  Costs costs;          ///< Of the steps, on the busiest rank.
  Thermo sampled_thermo{};
  std::optional<MinimizationResult> minimization{};
};

/// Divides a system among the communicator's ranks. A grid that runs it must have the same ranks,
/// in the same order.
Share share_among(MPI_Comm communicator);

/// Advances the system. Collective over the grid, whose shape does not matter. Throws WrongAnswer
/// on every rank, with the step and the atom, for a NaN, a lost atom or a broken molecule, and
/// UsageError if the system is incomplete.
RunResult run(const ProcessGrid& ranks, System& system, Index steps,
              const RunOptions& options = {});

}  // namespace runnel::md
