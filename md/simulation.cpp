// MD's whole schedule.
#include "md/simulation.hpp"

#include <limits>
#include <numeric>

#include "md/forces.hpp"
#include "md/neighbors.hpp"
#include "md/transfer.hpp"
#include "support/stopwatch.hpp"

namespace runnel::md {
namespace {

constexpr Index partial_sums = 128;

class Simulation {
 public:
  Simulation(Runtime& runtime, System& system, const RunOptions& options);
  RunResult run(int steps);

 private:
  bool list_is_due(int step);
  void rebuild(int step);
  void forces_and_motion(Stage stage);
  template <class Pair, class PairArgument>
  void submit_step(const PairArgument& pair, Stage stage);
  void report(int step);

  Runtime& runtime_;
  System& system_;
  const RunOptions& options_;
  DeviceLane lane_ = runtime_.device_lane("md");
  Particles particles_ = upload_atoms(runtime_, lane_, system_.atoms);
  /// Room for the sort, and for the next step's positions.
  Particles spare_{runtime_, particles_.size()};
  Matrix<double> listed_positions_;
  Matrix<double> tallies_ = runtime_.matrix<double>("tallies", particles_.size(), tally_columns);
  Matrix<double> sums_ =
      runtime_.matrix<double>("sums", partial_sums, tally_columns - twice_energy);
  Vector<TypeConstants> constants_ = upload_constants(runtime_, lane_, system_);
  Matrix<LjCoefficients> coefficients_ = upload_coefficients(runtime_, lane_, system_);
  LjCutOneType one_type_{LjCoefficients::of(system_.pair.between(0, 0), system_.pair.shift)};
  SignalBox signals_{runtime_, lane_, system_.step};
  Neighbors neighbors_{runtime_, lane_, system_, options_.shared_bytes_cap};
  int listed_at_ = 0;
  RunResult result_;
};

RunResult Simulation::run(int steps) {
  const bool moves = system_.integrate;
  Stopwatch clock;
  rebuild(0);
  for (int step = 0; step <= steps; ++step) {
    if (list_is_due(step)) {
      rebuild(step);
      ++result_.neighbor_builds;
    }
    const Index interval = system_.thermo_interval;
    const bool prints =
        step == 0 || step == steps || (interval > 0 && (system_.step + step) % interval == 0);
    forces_and_motion({step, moves && step > 0, moves && step < steps, prints});
    if (prints) report(step);
    if (step == 0) clock = Stopwatch();
  }
  result_.loop_seconds = clock.seconds();

  // The last list may have missed pairs, as LAMMPS's does with `check no`; a fresh one cannot.
  rebuild(steps);
  forces_and_motion({steps, false, false, true});
  result_.final_state = download_atoms(lane_, particles_, tallies_, system_.atoms);
  result_.used_tiles = neighbors_.tiles().has_value();
  system_.step += steps;
  return std::move(result_);
}

/// LAMMPS's rule, since the steps at which lists are built show in the numbers.
bool Simulation::list_is_due(int step) {
  const NeighborSettings& settings = system_.neighbor;
  const int age = step - listed_at_;
  if (age == 0 || age < settings.delay || age % settings.every != 0) return false;
  if (!settings.check) return true;
  const bool stale = signals_.read().stale_at_step == step;
  if (stale && age == larger(settings.every, settings.delay)) ++result_.dangerous_builds;
  return stale;
}

void Simulation::rebuild(int step) {
  neighbors_.rebuild(particles_, spare_, signals_, step);
  if (system_.neighbor.check) lane_.copy(particles_.positions, listed_positions_);
  listed_at_ = step;
}

void Simulation::forces_and_motion(Stage stage) {
  if (system_.types() == 1) {
    submit_step<LjCutOneType>(one_type_, stage);
  } else {
    submit_step<LjCut>(bundle<LjCut>(in(coefficients_)), stage);
  }
  if (stage.begins_next) std::swap(particles_.positions, spare_.positions);
}

template <class Pair, class PairArgument>
void Simulation::submit_step(const PairArgument& pair, Stage stage) {
  const Box& box = system_.box;
  const double half_skin = system_.neighbor.skin / 2;
  const auto verlet =
      bundle<Verlet>(in(particles_.positions), out(spare_.positions), inout(particles_.velocities),
                     in(listed_positions_), out(tallies_), in(particles_.ids), in(particles_.types),
                     in(constants_), inout(signals_.on_device()),
                     Vec3{box.length(0), box.length(1), box.length(2)}, system_.timestep,
                     half_skin * half_skin, stage);
  if (const auto& tiles = neighbors_.tiles()) {
    const auto list = bundle<TileListViews<ReadOnly>>(in(tiles->halo_starts), in(tiles->halos),
                                                      in(tiles->packs), in(neighbors_.counts()));
    lane_.submit("step", step_over_tiles<Pair>, pair,
                 bundle<Tiles>(tiles->cells.grid, tiles->sizes, in(tiles->cells.slot_starts), list),
                 verlet);
  } else {
    lane_.submit("step", step_over_global_list<Pair>, pair, in(neighbors_.global()),
                 in(neighbors_.counts()), verlet);
  }
}

void Simulation::report(int step) {
  lane_.submit("sum tallies", sum_tallies,
               in(tallies_.block({0, tallies_.rows()}, {twice_energy, tally_columns})), out(sums_));
  signals_.read();
  const std::vector<double> sums = lane_.download(sums_);
  const auto total = [&](Tally column) {
    const auto first = sums.begin() + (column - twice_energy) * partial_sums;
    return std::accumulate(first, first + partial_sums, 0.0);
  };
  const Units& units = system_.units;
  Thermo& thermo = result_.last_thermo;
  thermo.step = system_.step + step;
  thermo.temperature = system_.temperature(total(mass_v2));
  thermo.pair_energy = total(twice_energy) / 2;
  thermo.kinetic_energy = total(mass_v2) * units.mv2_to_energy / 2;
  thermo.pressure = (2 * thermo.kinetic_energy + total(twice_virial) / 2) /
                    (3 * system_.box.volume()) * units.to_pressure;
  if (options_.on_thermo) options_.on_thermo(thermo);
}

Simulation::Simulation(Runtime& runtime, System& system, const RunOptions& options)
    : runtime_(runtime),
      system_(system),
      options_(options),
      listed_positions_(runtime.matrix<double>(
          "listed positions", system.neighbor.check ? system.atoms.size() : 0, 3)) {}

}  // namespace

RunResult run(Runtime& runtime, System& system, Index steps, const RunOptions& options) {
  if (steps < 0 || steps >= std::numeric_limits<int>::max() || system.atoms.size() == 0) {
    throw UsageError("a run needs atoms, and from 0 to 2^31 - 2 steps");
  }
  return Simulation(runtime, system, options).run(static_cast<int>(steps));
}

}  // namespace runnel::md
