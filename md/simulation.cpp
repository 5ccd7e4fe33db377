// MD's whole schedule.
#include "runnel/md/simulation.hpp"

#include <limits>

#include "runnel/md/forces/bonded/bonded.hpp"
#include "runnel/md/forces/force_step.hpp"
#include "runnel/md/integrate/integrators.hpp"
#include "runnel/md/integrate/momentum.hpp"
#include "runnel/md/integrate/shake.hpp"
#include "runnel/md/neighbors/list_schedule.hpp"
#include "runnel/md/subdomain.hpp"
#include "runnel/md/thermo_meter.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::md {
using namespace internal;
namespace {

class Simulation {
 public:
  Simulation(const ProcessGrid& ranks, System& system, int steps, const RunOptions& options,
             const std::vector<Term>& special)
      : ranks_(ranks),
        system_(system),
        steps_(steps),
        options_(options),
        exclusions_(runtime_, lane_, system.atoms.size(), special),
        bonded_(runtime_, system, special) {
    divide_box();
  }

  RunResult run() {
    set_up();
    const CommStatistics messages_before = ranks_.messages();
    const Costs costs_before = runtime_.costs();
    seconds_forwarding_ = -here_->halo.seconds_forwarding();
    clock_ = Stopwatch();
    phases_ = {};
    phase_ = Phase::other;
    integrate();
    const double seconds = clock_.seconds();

    runtime_.drain();
    const CommStatistics messages = ranks_.messages().since(messages_before);
    result_.costs = ranks_.most_of(runtime_.costs().since(costs_before));
    result_.loop_seconds = ranks_.reduce(seconds, Reduction::max);
    result_.timings = timings_over(
        ranks_, phases_, seconds, seconds_forwarding_ + here_->halo.seconds_forwarding(), messages);
    finish();
    return std::move(result_);
  }

 private:
  using Occasion = Integrators::Occasion;

  /// Velocity Verlet. The final kick is part of whichever kernel completes the forces.
  void integrate() {
    const bool moves = integrators_.move_atoms();
    bool has_drifted = false;
    for (int step = 1; step <= steps_; ++step) {
      if (moves && !has_drifted) kick_and_drift(step);
      enter(Phase::pair);

      if (const std::optional<int> due = step_that_needs_a_list(step)) {
        go_back(step, *due);
        enter(Phase::neighbor);
        reneighbor(step);
        ++result_.neighbor_builds;
        enter(Phase::pair);
      } else {
        here_->halo.forward(here_->particles.positions);
      }

      // Unless something must see the step's end, its last kernel also begins the next step.
      has_drifted = moves && !integrators_.are_extended() && !is_observed(step);
      const Integration integration = has_drifted ? Integration::through_next_drift
                                      : moves     ? Integration::final_kick
                                                  : Integration::none;
      const Energies energies = has_output(step) ? Energies::tallied
                                : has_barostat_  ? Energies::virial_diagonal
                                                 : Energies::skipped;
      compute_forces(step, has_only_pairs_ ? integration : Integration::none, energies);
      if (!has_only_pairs_) sum_and_constrain(step, integration, energies);
      if (has_drifted) here_->swap_positions();

      if (integrators_.are_extended()) {
        enter(Phase::modify);
        measure(is_observed(step) ? Occasion::end_of_step : Occasion::between_steps, step);
      }
      if (is_observed(step)) integrators_.settle_velocities(here_->particles);
      if (removes_momentum(step)) remove_momenta(step);
      if (has_output(step)) {
        enter(Phase::output);
        output(step);
      }
    }
    enter(Phase::other);  // A phase is counted once the next begins.
  }

  void set_up() {
    reneighbor(0);
    // The first call only loads the loop's kernel, so that the timed steps do not pay for that.
    compute_forces(0, Integration::none, Energies::skipped);
    compute_forces(0, Integration::none, Energies::tallied);
    if (shake_.active()) {
      shake_.correct_positions(here_->particles, locator(), verlet(0, Integration::none));
      here_->swap_positions();
      here_->halo.forward(here_->particles.positions);
    }
    if (!has_only_pairs_) sum_and_constrain(0, Integration::none, Energies::tallied);
    measure(Occasion::start_of_run, 0);
    output(0);
    runtime_.wait(here_->particles.positions);
  }

  void finish() {
    // The last list may have missed pairs, as LAMMPS's does with `check no`; a fresh one cannot.
    reneighbor(steps_);
    compute_forces(steps_, Integration::none, Energies::tallied);
    force_sum_.submit(steps_, here_->particles, bonded_.forces(), mesh_forces(),
                      ForceSum::Baths::rest, Shake::no_prediction(here_->particles),
                      verlet(steps_, Integration::none));
    status_.agree();
    result_.final_state = download();
    result_.used_tiles = here_->neighbors.has_tiles();
    integrators_.save_state();
  }

  void kick_and_drift(int step) {
    enter(Phase::modify);
    integrators_.begin_step(step, here_->particles,
                            verlet(step - 1, Integration::through_next_drift));
    here_->swap_positions();
  }

  /// That may be an earlier step than this one, at which the device has stopped.
  std::optional<int> step_that_needs_a_list(int step) {
    if (!system_.neighbor.check)
      return schedule_.allows_build_at(step) ? std::optional(step) : std::nullopt;
    // A device knows nothing of other ranks' atoms, so several ranks must agree at every step.
    if (!schedule_.should_ask_at(step, ranks_.ranks() > 1 || is_observed(step)))
      return std::nullopt;
    const int stale = status_.agree().stale_at_step;
    if (stale == 0) return std::nullopt;
    if (schedule_.is_dangerous(stale)) ++result_.dangerous_builds;
    return stale;
  }

  /// Each step that the device held back has swapped the positions, and done nothing else.
  void go_back(int& step, int earlier) {
    for (; step > earlier; --step) here_->swap_positions();
  }

  void reneighbor(int step) {
    if (has_barostat_) follow_box();
    listed_box_ = system_.box;
    here_->reneighbor(step);
    schedule_.note_build(step);
  }

  void follow_box() {
    status_.agree();  // It stops at lost atoms, which make the box NaN too.
    download_box();
    if (here_->domains.suits(system_)) return;
    download_atoms(ranks_, lane_, here_->particles, system_.atoms);
    runtime_.drain();
    seconds_forwarding_ += here_->halo.seconds_forwarding();
    divide_box();
  }

  void divide_box() {
    here_.emplace(ranks_, lane_, system_, exclusions_, status_, options_.shared_bytes_cap);
  }

  /// Pair, bonded and mesh forces, on three lanes.
  void compute_forces(int step, Integration integration, Energies energies) {
    const Particles& particles = here_->particles;
    if (here_->mesh) {
      enter_on_a_cpu(Phase::kspace);
      here_->mesh->compute(particles, box_, status_, step, energies);
    }
    if (bonded_.active()) {
      enter_on_a_cpu(Phase::bond);
      bonded_.compute(particles.own, locator(), status_, step, energies);
    }
    enter(Phase::pair);
    ForceStep forces{
        lane_, particles,           here_->neighbors,          here_->halo,      phases_,
        box_,  status_.on_device(), verlet(step, integration), here_->tallies(), energies,
        step};
    pair_forces_(forces);
  }

  void sum_and_constrain(int step, Integration integration, Energies energies) {
    if (here_->mesh) enter(Phase::kspace);
    enter(Phase::modify, in(mesh_forces()));
    force_sum_.submit(step, here_->particles, bonded_.forces(), mesh_forces(), ForceSum::Baths::act,
                      shake_.prediction(step, here_->particles), verlet(step, integration));
    if (!shake_.active()) return;
    const Matrix<double>& tallies = here_->tallies();
    shake_.constrain(step, here_->halo, locator(),
                     energies == Energies::skipped ? tallies.slice({}) : tallies,
                     verlet(step, integration));
  }

  void measure(Occasion occasion, int step) {
    integrators_.measure(occasion, step, here_->particles, constants_, tallies());
  }

  void remove_momenta(int step) {
    enter(Phase::modify);
    int fix = memberships_.first_removal();
    for (const MomentumRemoval& removal : system_.momentum_removals) {
      if ((first_step_ + step) % removal.interval == 0)
        remove_momentum(ranks_, lane_, removal, fix, memberships_, here_->particles, constants_,
                        box_);
      ++fix;
    }
    measure(Occasion::changed_velocities, step);
  }

  void output(int step) {
    system_.step = first_step_ + step;
    system_.time = first_time_ + step * system_.timestep;
    status_.agree();
    if (has_barostat_) download_box();
    result_.last_thermo = meter_.measure(here_->particles, constants_, tallies());
    result_.last_thermo.elapsed_steps = step;
    result_.last_thermo.elapsed_seconds = step > 0 ? clock_.seconds() : 0;
    if (dumps(step)) options_.on_snapshot(download());
    if (prints(step) && options_.on_thermo) options_.on_thermo(result_.last_thermo);
  }

  void download_box() { system_.box = lane_.download_last(box_).on_host(); }

  PerAtom download() {
    download_atoms(ranks_, lane_, here_->particles, system_.atoms);
    return download_results(ranks_, lane_, here_->particles, system_,
                            {here_->forces(), mesh_forces(), here_->tallies(), bonded_.tallies()});
  }

  VerletArgument verlet(int step, Integration integration) const {
    const Particles& particles = here_->particles;
    const Matrix<double>& listed = here_->listed_positions();
    const double half_skin = system_.neighbor.skin / 2;
    return bundle<Verlet>(
        inout(here_->next_positions()), inout(particles.velocities.slice(particles.own_rows())),
        inout(here_->forces()), in(schedule_.allows_build_at(step + 1) ? listed : listed.slice({})),
        in(particles.tags), in(constants_), inout(status_.on_device()), lengths_of(listed_box_),
        system_.timestep, half_skin * half_skin, step, integration);
  }

  LocatorArgument locator() const { return here_->locator(box_); }
  Matrix<double> mesh_forces() const {
    return here_->mesh ? here_->mesh->forces() : here_->forces().slice({});
  }
  TalliesArgument tallies() const {
    return bundle<TallyTable>(
        in(here_->tallies()), in(bonded_.tallies()),
        in(here_->mesh ? here_->mesh->tallies() : here_->tallies().slice({})));
  }

  bool prints(int step) const {
    const Index interval = system_.thermo_interval;
    return step == 0 || step == steps_ || (interval > 0 && (first_step_ + step) % interval == 0);
  }
  bool dumps(int step) const {
    return options_.wants_snapshot && options_.wants_snapshot(first_step_ + step);
  }
  bool has_output(int step) const { return prints(step) || dumps(step); }
  bool removes_momentum(int step) const {
    const auto& removals = system_.momentum_removals;
    return std::any_of(removals.begin(), removals.end(), [&](const MomentumRemoval& removal) {
      return (first_step_ + step) % removal.interval == 0;
    });
  }
  /// Whether the host looks at the atoms at the end of the step.
  bool is_observed(int step) const { return has_output(step) || removes_momentum(step); }

  /// A timestamp costs about half a launch, so there is one only where the phase changes.
  template <class... Accesses>
  void enter(Phase phase, const Accesses&... awaited) {
    if (std::exchange(phase_, phase) != phase) phases_.enter(phase, lane_.timestamp(awaited...));
  }
  /// On a GPU, what other lanes compute takes none of this lane's time.
  void enter_on_a_cpu(Phase phase) {
    if (!build::has_gpu) enter(phase);
  }

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  System& system_;
  const int steps_;
  const RunOptions& options_;
  const Index first_step_ = system_.step;
  const double first_time_ = system_.time;
  const bool has_barostat_ = system_.has_barostat();

  DeviceLane lane_ = runtime_.device_lane("md: steps");
  Vector<DeviceBox> box_ =
      runtime_.vector_from("box", std::vector{DeviceBox::of(system_.box)}, lane_);
  Vector<TypeConstants> constants_ = upload_constants(runtime_, lane_, system_);
  StatusBuffer status_{ranks_, lane_, system_};
  Exclusions exclusions_;
  Forces pair_forces_ = make_forces(runtime_, lane_, system_);
  BondedForces bonded_;
  MembershipTable memberships_{runtime_, lane_, system_};
  Box listed_box_ = system_.box;
  Integrators integrators_{
      ranks_, lane_, system_, listed_box_, memberships_, box_, status_.on_device(), steps_};
  ForceSum force_sum_{runtime_, lane_, system_, memberships_, steps_};
  Shake shake_{runtime_, lane_, system_, memberships_, status_};
  ThermoMeter meter_{ranks_, lane_, system_};
  /// Then the pair kernel integrates, and the force of a plain melt seldom goes to memory.
  const bool has_only_pairs_ = !bonded_.active() && !system_.mesh && system_.baths.empty() &&
                               !shake_.active() && !memberships_.has_groups();

  std::optional<Subdomain> here_;
  ListSchedule schedule_{system_.neighbor};
  Stopwatch clock_;
  PhaseClock<Phase> phases_;
  Phase phase_ = Phase::other;
  double seconds_forwarding_ = 0;  ///< What the present halo's clock lacks of the steps' time.
  RunResult result_;
};

}  // namespace

RunResult run(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options) {
  if (steps < 0 || steps >= std::numeric_limits<int>::max()) {
    throw UsageError("a run has from 0 to 2^31 - 2 steps");
  }
  system.require_complete();
  if (system.mesh) system.mesh->chosen = choose_mesh(system);
  Simulation simulation(ranks, system, static_cast<int>(steps), options, special_pairs(system));
  return simulation.run();
}

}  // namespace runnel::md
