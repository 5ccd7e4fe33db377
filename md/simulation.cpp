// MD's whole schedule.
#include "runnel/md/simulation.hpp"

#include <limits>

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

  RunResult run() {
    set_up();
    const CommStatistics messages_before = ranks_.messages();
    const Costs costs_before = runtime_.costs();
    const double forwarding_before = halo_.seconds_forwarding();
    clock_ = Stopwatch();
    phases_ = {};
    integrate();
    const double seconds = clock_.seconds();

    runtime_.drain();
    const CommStatistics messages = ranks_.messages().since(messages_before);
    result_.costs = ranks_.most_of(runtime_.costs().since(costs_before));
    result_.loop_seconds = ranks_.reduce(seconds, Reduction::max);
    result_.timings = timings_over(ranks_, phases_, seconds,
                                   halo_.seconds_forwarding() - forwarding_before, messages);
    finish();
    return std::move(result_);
  }

 private:
  /// Velocity Verlet. The final kick is always part of the force kernel.
  void integrate() {
    const Integration final_kick = system_.integrate ? Integration::final_kick : Integration::none;
    bool has_drifted = false;
    for (int step = 1; step <= steps_; ++step) {
      if (system_.integrate && !has_drifted) kick_and_drift(step);
      if (!has_drifted) enter(Phase::pair);

      if (list_is_due(step)) {
        enter(Phase::neighbor);
        reneighbor(step);
        ++result_.neighbor_builds;
        enter(Phase::pair);
      } else {
        halo_.forward(particles_.positions);
      }

      // Unless something must see the step's end, the force kernel also begins the next step.
      const bool has_output = prints(step) || dumps(step);
      has_drifted = system_.integrate && !thermostat_.active() && !has_output;
      compute_forces(step, has_drifted ? Integration::through_next_drift : final_kick,
                     has_output ? Energies::tallied : Energies::skipped);

      if (thermostat_.active()) {
        enter(Phase::modify);
        thermostat_.end_step(step, particles_, constants_);
      }
      if (has_output) {
        enter(Phase::output);
        output(step);
      }
    }
    enter(Phase::pair);  // A phase is counted once the next begins.
  }

  void set_up() {
    reneighbor(0);
    // The first call only loads the loop's kernel, so that the timed steps do not pay for that.
    compute_forces(0, Integration::none, Energies::skipped);
    compute_forces(0, Integration::none, Energies::tallied);
    if (thermostat_.active()) thermostat_.end_step(0, particles_, constants_);
    output(0);
    runtime_.wait(particles_.positions);
  }

  void finish() {
    // The last list may have missed pairs, as LAMMPS's does with `check no`; a fresh one cannot.
    reneighbor(steps_);
    compute_forces(steps_, Integration::none, Energies::tallied);
    result_.final_state = download();
    result_.used_tiles = neighbors_.has_tiles();
    if (!thermostat_.active()) return;
    std::copy_n(thermostat_.state().rates, NoseHoover::longest_chain,
                system_.thermostat->rates.begin());
  }

  void kick_and_drift(int step) {
    enter(Phase::modify);
    if (thermostat_.active()) thermostat_.begin_step(step);
    lane_.submit("kick and drift", initial_integrate,
                 in(particles_.positions.slice(particles_.own_rows())), in(thermostat_.on_device()),
                 verlet(step - 1, Integration::through_next_drift));
    std::swap(particles_.positions, spare_.positions);
  }

  /// This is LAMMPS's rule exactly, since the steps at which lists are built show in the numbers.
  bool list_is_due(int step) {
    const NeighborSettings& settings = system_.neighbor;
    const int age = step - listed_at_;
    if (age < settings.delay || age % settings.every != 0) return false;
    if (!settings.check) return true;
    const bool stale = status_.agree().stale_at_step == step;
    if (stale && age == larger(settings.every, settings.delay)) ++result_.dangerous_builds;
    return stale;
  }

  void reneighbor(int step) {
    neighbors_.rebuild(particles_, spare_, step);
    listed_at_ = step;
    spare_.own = 0;
    spare_.make_room(lane_, particles_.all_rows().size());
    tallies_.resize(particles_.own, tally_columns);
    const Range checked{0, system_.neighbor.check ? particles_.own : 0};
    lane_.copy(particles_.positions.slice(checked), listed_positions_.resize(checked.size(), 3));
  }

  void compute_forces(int step, Integration integration, Energies energies) {
    ForceStep forces{lane_,
                     system_,
                     particles_,
                     neighbors_,
                     halo_,
                     phases_,
                     verlet(step, integration),
                     tallies_.matrix(),
                     energies};
    forces_(forces);
    if (integration == Integration::through_next_drift)
      std::swap(particles_.positions, spare_.positions);
  }

  void output(int step) {
    system_.step = first_step_ + step;
    system_.time = first_time_ + step * system_.timestep;
    result_.last_thermo = compute_thermo(step);
    if (dumps(step)) options_.on_snapshot(download());
    if (prints(step) && options_.on_thermo) options_.on_thermo(result_.last_thermo);
  }

  Thermo compute_thermo(int step) {
    const Range parts{0, partial_sums};
    lane_.submit("sum tallies", sum_tallies, in(tallies_.matrix()),
                 out(sums_.block(parts, {0, tally_columns})));
    lane_.submit("sum motion", sum_motion, in(particles_.velocities.slice(particles_.own_rows())),
                 in(particles_.tags), in(constants_),
                 out(sums_.block(parts, {tally_columns, sums_.columns()})));
    status_.agree();
    const std::vector<double> sums = lane_.download(sums_);
    std::vector<double> totals(sums_.columns());
    for (std::size_t i = 0; i < sums.size(); ++i) totals[i / partial_sums] += sums[i];
    totals = ranks_.reduce(totals, Reduction::sum);

    const Units& units = system_.units;
    const double scale = thermostat_.state().velocity_scale;
    Thermo thermo;
    double sum_mv2 = 0;
    for (int c = 0; c < components; ++c) {
      const double motion = totals[tally_columns + c] * scale * scale;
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

  PerAtom download() {
    return download_atoms(ranks_, lane_, particles_, spare_.velocities, tallies_.matrix(),
                          thermostat_.state().velocity_scale, system_.atoms);
  }

  VerletArgument verlet(int step, Integration integration) const {
    const Range own = particles_.own_rows();
    const double half_skin = system_.neighbor.skin / 2;
    return bundle<Verlet>(
        inout(spare_.positions.slice(own)), inout(particles_.velocities.slice(own)),
        inout(spare_.velocities.slice(own)), in(listed_positions_.matrix()), in(particles_.tags),
        in(constants_), inout(status_.on_device()), lengths_of(system_.box), system_.timestep,
        half_skin * half_skin, step, integration);
  }

  bool prints(int step) const {
    const Index interval = system_.thermo_interval;
    return step == 0 || step == steps_ || (interval > 0 && (first_step_ + step) % interval == 0);
  }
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
  /// The sort writes here. Between sorts it holds the next step's positions, and the forces.
  Particles spare_{runtime_, particles_.own, system_.pair.uses_charges()};
  Vector<TypeConstants> constants_ = upload_constants(runtime_, lane_, system_);
  StatusBuffer status_{ranks_, lane_, system_};
  Halo halo_{ranks_, domains_};
  Neighbors neighbors_{ranks_, lane_, system_, domains_, halo_, status_, options_.shared_bytes_cap};
  Thermostat thermostat_{ranks_, lane_, system_, steps_};

  Workspace<double> listed_positions_{runtime_, "listed positions"};
  Workspace<double> tallies_{runtime_, "tallies"};
  Matrix<double> sums_ = runtime_.matrix<double>("sums", partial_sums, tally_columns + components);
  int listed_at_ = 0;
  Stopwatch clock_;
  PhaseClock<Phase> phases_;
  RunResult result_;
};

}  // namespace

RunResult run(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options) {
  if (steps < 0 || steps >= std::numeric_limits<int>::max()) {
    throw UsageError("a run has from 0 to 2^31 - 2 steps");
  }
  system.require_complete();
  return Simulation(ranks, system, static_cast<int>(steps), options).run();
}

}  // namespace runnel::md
