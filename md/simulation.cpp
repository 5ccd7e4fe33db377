// The schedule of dynamics.
#include "runnel/md/simulation.hpp"

#include "runnel/core/job/mpi_session.hpp"
#include "runnel/md/engine.hpp"
#include "runnel/md/integrate/integrators.hpp"
#include "runnel/md/integrate/momentum.hpp"
#include "runnel/md/integrate/shake.hpp"
#include "runnel/md/neighbors/list_schedule.hpp"
#include "runnel/md/recorded_steps.hpp"

namespace runnel::md {
using namespace internal;
namespace {

class Simulation : Engine {
 public:
  Simulation(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options)
      : Engine(ranks, system, steps, options) {}

  RunResult run() {
    set_up();
    start_clock();
    integrate();
    stop_clock();
    // The last list may have missed pairs, as LAMMPS's does with `check no`; a fresh one cannot.
    prepare_check();
    reneighbor({steps_, false});
    integrators_.save_state();
    return take_result();
  }

 private:
  using Occasion = Integrators::Occasion;

  /// Velocity Verlet. Each turn of the loop starts with the atoms drifted to their new places.
  void integrate() {
    if (steps_ > 0) kick_and_drift(1);
    for (int step = 1; step <= steps_; ++step) {
      if (const std::optional<int> due = step_that_needs_a_list(step)) {
        go_back(step, *due);
        enter(Phase::neighbor);
        reneighbor_at(step);
      } else {
        here_->halo.forward(here_->particles.positions);
      }
      if (is_observed(step)) {
        end_observed_step(step);
        if (step < steps_) kick_and_drift(step + 1);
      } else if (is_replayed(step)) {
        replay_into_next_step(step);
      } else {
        go_into_next_step(step);
      }
    }
  }

  /// The final kick is part of whichever kernel completes the forces.
  void end_step(int step, Integration integration, Occasion occasion) {
    if (!moves_) integration = Integration::none;
    const Impulses due = has_output(step) ? Impulses{} : impulses_at(step);
    const Energies energies = has_output(step)                ? Energies::tallied
                              : has_barostat_ && due.mesh > 0 ? Energies::virial_diagonal
                                                              : Energies::skipped;
    compute_forces(step, verlet(step, has_only_pairs_ ? integration : Integration::none), energies,
                   due);
    if (!has_only_pairs_) sum_and_constrain(step, integration, energies);
    measure(occasion, step);
  }

  void end_observed_step(int step) {
    end_step(step, Integration::final_kick, Occasion::end_of_step);
    integrators_.settle_velocities(here_->particles);
    if (removes_momentum(step)) remove_momenta(step);
    if (!has_output(step)) return;
    enter(Phase::output);
    if (dumps(step)) integrators_.save_state();
    report(step);
  }

  void report(int step) {
    Thermo thermo = measure_thermo(step);
    if (options_.detailed_thermo) {
      add_details(thermo);
      thermo.energies_taken = integrators_.energies_taken(step);
    }
    output(step, std::move(thermo));
  }

  /// Unless a thermostat or a wall must come between, a step's last kernel also begins the next
  /// step.
  void go_into_next_step(int step) {
    if (!integrators_.are_plain()) {
      end_step(step, Integration::final_kick, Occasion::between_steps);
      kick_and_drift(step + 1);
    } else {
      end_step(step, Integration::through_next_drift, Occasion::between_steps);
      swap_positions();
    }
  }

  void replay_into_next_step(int step) {
    enter(replayed_step);
    recorded_.replay(step, *here_, checks_skin_at(step + 1), impulses_at(step), [&] {
      is_recording_ = true;
      go_into_next_step(step);
      is_recording_ = false;
      swap_positions();
    });
    swap_positions();
  }

  void set_up() {
    follow_atoms();
    reneighbor({0, false});
    // The first call only loads the loop's kernel, so that the timed steps do not pay for that.
    compute_forces(0, verlet(0, Integration::none), Energies::skipped);
    compute_forces(0, verlet(0, Integration::none), Energies::tallied);
    if (shake_.active()) {
      shake_.correct_positions(here_->particles, locator(), verlet(0, Integration::none));
      here_->swap_positions();
      here_->halo.forward(here_->particles.positions);
    }
    if (!has_only_pairs_) sum_and_constrain(0, Integration::none, Energies::tallied);
    measure(Occasion::start_of_run, 0);
    report(0);
  }

  void kick_and_drift(int step) {
    if (!moves_) return;
    enter(Phase::modify);
    integrators_.begin_step(status_.for_kernels(step), here_->particles,
                            verlet(step - 1, Integration::through_next_drift));
    swap_positions();
  }

  void swap_positions() {
    if (moves_) here_->swap_positions();
  }

  /// That may be an earlier step than this one, at which the device has stopped.
  std::optional<int> step_that_needs_a_list(int step) {
    const bool checks = system_.neighbor.check;
    const bool is_due = (!checks && schedule_.allows_build_at(step)) || is_given_a_list(step);
    // A device knows nothing of other ranks' atoms, so several ranks must agree at every step.
    const bool asks =
        checks && schedule_.should_ask_at(step, ranks_.ranks() > 1 || is_observed(step));
    if (asks || (list_is_on_trust_ && (is_due || is_observed(step)))) {
      const KernelStatus status = checks ? status_.agree() : status_.collect();
      if (list_is_on_trust_) trusted_sizes_ = status.sizes;
      list_is_on_trust_ = false;
      if (status.stale_at_step != 0) return status.stale_at_step;
    }
    return is_due ? std::optional(step) : std::nullopt;
  }

  /// Each step that the device held back has swapped the positions, and done nothing else.
  void go_back(int& step, int earlier) {
    for (; step > earlier; --step) swap_positions();
  }

  void reneighbor_at(int step) {
    const bool lacked_room = step == schedule_.built_at();
    if (!lacked_room) {
      ++result_.neighbor_builds;
      if (system_.neighbor.check && schedule_.is_dangerous(step) && !is_given_a_list(step))
        ++result_.dangerous_builds;
    }
    follow_atoms();
    reneighbor({step, is_small_ && !lacked_room && !is_observed(step)});
  }

  void reneighbor(ListStep list) {
    if (const auto sizes = std::exchange(trusted_sizes_, std::nullopt))
      here_->neighbors.take_sizes(*sizes);
    if (has_barostat_) follow_box();
    if (needs_new_bricks(list.step)) {
      recorded_.forget();
      divide_box_again(list.step);
      list.is_on_trust = false;
    }
    here_->reneighbor({status_.for_kernels(list.step), list.is_on_trust});
    schedule_.note_build(list.step);
    list_is_on_trust_ = list.is_on_trust;
    if (list.is_on_trust && !system_.neighbor.check) status_.request();
  }

  void follow_box() {
    download_box();
    // Lost atoms make the box NaN too, and say more.
    if (!(system_.box.volume() < HUGE_VAL) || !here_->domains.suits(system_)) status_.agree();
    lane_.copy(box_, boxes_.slice({1, 2}));
  }

  void sum_and_constrain(int step, Integration integration, Energies energies) {
    const Impulses impulses = impulses_at(step);
    const Matrix<double> mesh = impulses.mesh > 0 ? mesh_forces() : mesh_forces().slice({});
    if (here_->mesh && impulses.mesh > 0) enter(Phase::kspace);
    enter(Phase::modify, in(mesh));
    Matrix<double> virial = here_->tallies().slice({});
    if (shake_.active() && energies != Energies::skipped) {
      if (impulses.are_plain()) {
        virial = here_->tallies();
      } else {
        tally_constraints(step);
      }
    }
    force_sum_.submit(here_->particles, bonded_.forces(), mesh, impulses, ForceSum::Fixes::all,
                      shake_.prediction(step, here_->particles), verlet(step, integration));
    if (shake_.active())
      shake_.constrain(step, here_->halo, locator(), virial, verlet(step, integration));
  }

  /// The pressure needs the constraints' answer to the forces themselves, and not to impulses.
  void tally_constraints(int step) {
    const Matrix<double> forces = trial_forces_.resize(here_->particles.own, 3);
    lane_.copy(here_->forces(), forces);
    const VerletArgument trial = Engine::verlet(step, Integration::none, false, forces);
    force_sum_.submit(here_->particles, bonded_.forces(), mesh_forces(), {}, ForceSum::Fixes::all,
                      shake_.prediction(step, here_->particles), trial);
    shake_.constrain(step, here_->halo, locator(), here_->tallies(), trial);
  }

  void measure(Occasion occasion, int step) {
    if (integrators_.are_extended()) enter(Phase::modify);
    integrators_.measure(occasion, status_.for_kernels(step), here_->particles, constants_,
                         tallies());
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

  VerletArgument verlet(int step, Integration integration) const {
    return Engine::verlet(step, integration, checks_skin_at(step + 1), here_->forces());
  }

  Impulses impulses_at(int step) const {
    return Impulses::at(first_step_ + step, system_.intervals);
  }

  bool removes_momentum(int step) const {
    const auto& removals = system_.momentum_removals;
    return std::any_of(removals.begin(), removals.end(), [&](const MomentumRemoval& removal) {
      return (first_step_ + step) % removal.interval == 0;
    });
  }
  /// Whether the host looks at the atoms at the end of the step.
  bool is_observed(int step) const { return has_output(step) || removes_momentum(step); }

  bool is_given_a_list(int step) const {
    return options_.wants_new_list && options_.wants_new_list(first_step_ + step);
  }
  bool checks_skin_at(int step) const {
    return system_.neighbor.check && schedule_.allows_build_at(step);
  }

  /// Now and then a step is submitted with its timestamps, for the timing table. A prime number of
  /// steps between those meets every phase of multiple time steps.
  bool is_replayed(int step) const { return replays_ && step % 31 != 1; }

  Integrators integrators_{ranks_, lane_, system_, memberships_, boxes_, status_.on_device(),
                           steps_};
  Shake shake_{runtime_, lane_, system_, signatures_, memberships_, status_};
  Workspace<double> trial_forces_{runtime_, "trial forces"};
  /// Then the pair kernel integrates, and the force of a plain melt seldom goes to memory.
  const bool has_only_pairs_ = !bonded_.active() && !system_.mesh && system_.baths.empty() &&
                               !shake_.active() && !memberships_.has_groups() &&
                               system_.fixed_forces.empty() && system_.intervals.pairs == 1;

  const bool moves_ = integrators_.move_atoms();
  /// Then the host's waits and launches would be much of a step.
  const bool is_small_ = ranks_.ranks() == 1 && system_.atom_count() <= most_atoms_on_trust;
  /// Making the graphs costs about as much as a hundred replays save, and one kernel needs none.
  const bool replays_ =
      is_small_ && steps_ >= 150 && (!has_only_pairs_ || !integrators_.are_plain());

  ListSchedule schedule_{system_.neighbor};
  bool list_is_on_trust_ = false;
  std::optional<ListSizes> trusted_sizes_;
  RecordedSteps recorded_{runtime_, status_};
};

}  // namespace

RunResult run(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options) {
  if (options.minimization) return minimize(ranks, system, steps, options);
  return Simulation(ranks, system, steps, options).run();
}

Share share_among(MPI_Comm communicator) {
  const auto [rank, ranks] = place_in(communicator);
  Share share{rank, ranks};
  share.all_gather = [communicator](const std::string& text) {
    return runnel::internal::all_gather(text, communicator);
  };
  share.all_to_all = [communicator](Share::Texts texts) {
    return runnel::internal::all_to_all(std::move(texts), communicator);
  };
  return share;
}

}  // namespace runnel::md
