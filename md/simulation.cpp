// MD's whole schedule.
#include "runnel/md/simulation.hpp"

#include <limits>
#include <numeric>

#include "runnel/md/domain/transfer.hpp"
#include "runnel/md/forces/force_step.hpp"
#include "runnel/md/integrate/thermostat.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::md {
using namespace internal;
namespace {

class Simulation {
 public:
  Simulation(const ProcessGrid& ranks, System& system, int steps, const RunOptions& options)
      : ranks_(ranks), system_(system), steps_(steps), options_(options) {}

  RunResult run();

 private:
  void set_up();
  void take_step(int step);
  void begin_step_after(int step);
  void finish();
  bool list_is_due(int step);
  void rebuild(int step);
  void submit_forces(Stage stage);
  VerletArgument verlet(Stage stage) const;
  void show(int step);
  Thermo measure(int step);
  PerAtom download();
  bool prints(int step) const;
  bool dumps(int step) const {
    return options_.wants_snapshot && options_.wants_snapshot(first_step_ + step);
  }
  void enter(Phase phase) { phases_.enter(phase, lane_.timestamp()); }

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  System& system_;
  const int steps_;
  const RunOptions& options_;
  const Index first_step_ = system_.step;
  const double first_time_ = system_.time;

  DeviceLane lane_ = runtime_.device_lane("md: steps");
  Forces forces_ = make_forces(runtime_, lane_, system_);
  Decomposition domains_{system_, ranks_.ranks(), ranks_.rank()};
  Particles particles_ = upload_atoms(runtime_, lane_, system_, domains_);
  /// Room for the sort. Between sorts it holds the next step's positions, and the forces.
  Particles spare_{runtime_, particles_.own, system_.pair.uses_charges()};
  Vector<TypeConstants> constants_ = upload_constants(runtime_, lane_, system_);
  StatusBuffer status_{ranks_, lane_, system_};
  Halo halo_{ranks_, domains_};
  Neighbors neighbors_{ranks_, lane_, system_, domains_, halo_, options_.shared_bytes_cap};
  Thermostat thermostat_{ranks_, lane_, system_, steps_};

  Workspace<double> room_for_listed_{runtime_, "listed positions"};
  Workspace<double> room_for_tallies_{runtime_, "tallies"};
  Matrix<double> listed_positions_;
  Matrix<double> tallies_;
  Matrix<double> parts_ = runtime_.matrix<double>("sums", partial_sums, tally_columns + components);
  int listed_at_ = 0;
  Stopwatch clock_;
  PhaseClock<Phase> phases_;
  RunResult result_;
};

RunResult Simulation::run() {
  set_up();
  const CommStatistics messages_before = ranks_.messages();
  const double forwarding_before = halo_.seconds_forwarding();
  clock_ = Stopwatch();
  phases_ = {};
  begin_step_after(0);
  for (int step = 1; step <= steps_; ++step) take_step(step);
  const double seconds = clock_.seconds();

  runtime_.drain();
  const CommStatistics messages = ranks_.messages().since(messages_before);
  result_.loop_seconds = ranks_.reduce(seconds, Reduction::max);
  result_.timings = timings_over(ranks_, phases_, seconds,
                                 halo_.seconds_forwarding() - forwarding_before, messages);
  finish();
  return std::move(result_);
}

void Simulation::set_up() {
  rebuild(0);
  submit_forces({0, false, false, false});  // So that the loop does not pay for loading its kernel.
  submit_forces({0, false, false, true});
  thermostat_.end_step(0, particles_, constants_);
  show(0);
  runtime_.wait(particles_.positions);
}

void Simulation::take_step(int step) {
  if (list_is_due(step)) {
    enter(Phase::neighbor);
    rebuild(step);
    enter(Phase::pair);
    ++result_.neighbor_builds;
  } else {
    halo_.forward(particles_.positions);
  }

  // Unless something must see the step's end, the force kernel also begins the next step.
  const bool shows = prints(step) || dumps(step);
  const bool fused = system_.integrate && !thermostat_.active() && !shows;
  submit_forces({step, system_.integrate, fused, shows});
  if (fused) return std::swap(particles_.positions, spare_.positions);

  if (thermostat_.active()) enter(Phase::modify);
  thermostat_.end_step(step, particles_, constants_);
  if (shows) {
    enter(Phase::output);
    show(step);
  }
  begin_step_after(step);
}

void Simulation::begin_step_after(int step) {
  if (system_.integrate && step < steps_) {
    enter(Phase::modify);
    thermostat_.begin_step_after(step, particles_, verlet({step, false, true, false}));
    std::swap(particles_.positions, spare_.positions);
  }
  enter(Phase::pair);
}

void Simulation::finish() {
  // The last list may have missed pairs, as LAMMPS's does with `check no`; a fresh one cannot.
  rebuild(steps_);
  submit_forces({steps_, false, false, true});
  result_.final_state = download();
  result_.used_tiles = neighbors_.tiles().has_value();
  if (!thermostat_.active()) return;
  std::copy_n(thermostat_.state().rates, NoseHoover::longest_chain,
              system_.thermostat->rates.begin());
}

/// LAMMPS's rule, since the steps at which lists are built show in the numbers.
bool Simulation::list_is_due(int step) {
  const NeighborSettings& settings = system_.neighbor;
  const int age = step - listed_at_;
  if (age < settings.delay || age % settings.every != 0) return false;
  if (!settings.check) return true;
  const bool stale = status_.agree().stale_at_step == step;
  if (stale && age == larger(settings.every, settings.delay)) ++result_.dangerous_builds;
  return stale;
}

void Simulation::rebuild(int step) {
  neighbors_.rebuild(particles_, spare_, status_, step);
  listed_at_ = step;
  spare_.own = 0;
  spare_.make_room(lane_, particles_.all_rows().size());
  tallies_ = room_for_tallies_.matrix(particles_.own, tally_columns);
  listed_positions_ = room_for_listed_.matrix(system_.neighbor.check ? particles_.own : 0, 3);
  lane_.copy(particles_.positions.slice({0, listed_positions_.rows()}), listed_positions_);
}

void Simulation::submit_forces(Stage stage) {
  ForceStep step{lane_,   system_,       particles_, neighbors_, halo_,
                 phases_, verlet(stage), tallies_,   stage};
  forces_(step);
}

VerletArgument Simulation::verlet(Stage stage) const {
  const Range own = particles_.own_rows();
  const double half_skin = system_.neighbor.skin / 2;
  return bundle<Verlet>(inout(spare_.positions.slice(own)), inout(particles_.velocities.slice(own)),
                        inout(spare_.velocities.slice(own)), in(listed_positions_),
                        in(particles_.tags), in(constants_), inout(status_.on_device()),
                        lengths_of(system_.box), system_.timestep, half_skin * half_skin, stage);
}

bool Simulation::prints(int step) const {
  const Index interval = system_.thermo_interval;
  return step == 0 || step == steps_ || (interval > 0 && (first_step_ + step) % interval == 0);
}

void Simulation::show(int step) {
  system_.step = first_step_ + step;
  system_.time = first_time_ + step * system_.timestep;
  result_.last_thermo = measure(step);
  if (dumps(step)) options_.on_snapshot(download());
  if (prints(step) && options_.on_thermo) options_.on_thermo(result_.last_thermo);
}

Thermo Simulation::measure(int step) {
  const auto columns = [&](Index first, Index end) {
    return parts_.block({0, partial_sums}, {first, end});
  };
  lane_.submit("sum tallies", sum_tallies, in(tallies_), out(columns(0, tally_columns)));
  lane_.submit("sum motion", sum_motion, in(particles_.velocities.slice(particles_.own_rows())),
               in(particles_.tags), in(constants_), out(columns(tally_columns, parts_.columns())));
  status_.agree();
  const std::vector<double> parts = lane_.download(parts_);
  std::vector<double> totals(parts_.columns());
  for (std::size_t part = 0; part < parts.size(); ++part)
    totals[part / partial_sums] += parts[part];
  totals = ranks_.reduce(totals, Reduction::sum);

  const Units& units = system_.units;
  const double velocity_scale = thermostat_.state().velocity_scale;
  Thermo thermo;
  double sum_mv2 = 0;
  for (int c = 0; c < components; ++c) {
    const double motion = totals[tally_columns + c] * velocity_scale * velocity_scale;
    if (c < 3) sum_mv2 += motion;
    thermo.pressure_tensor[c] = (motion * units.mv2_to_energy + totals[virial + c]) /
                                system_.box.volume() * units.to_pressure;
  }
  thermo.temperature = system_.temperature(sum_mv2);
  thermo.kinetic_energy = sum_mv2 * units.mv2_to_energy / 2;
  thermo.van_der_waals_energy = totals[van_der_waals];
  thermo.coulomb_energy = totals[coulomb];
  thermo.elapsed_steps = step;
  thermo.elapsed_seconds = step > 0 ? clock_.seconds() : 0;
  return thermo;
}

PerAtom Simulation::download() {
  return download_atoms(ranks_, lane_, particles_, spare_.velocities, tallies_,
                        thermostat_.state().velocity_scale, system_.atoms);
}

}  // namespace

RunResult run(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options) {
  if (steps < 0 || steps >= std::numeric_limits<int>::max()) {
    throw UsageError("a run has from 0 to 2^31 - 2 steps");
  }
  system.require_complete();
  return Simulation(ranks, system, static_cast<int>(steps), options).run();
}

}  // namespace runnel::md
