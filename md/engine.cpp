#include "runnel/md/engine.hpp"

#include <limits>

#include "runnel/md/integrate/shake.hpp"

namespace runnel::md::internal {
namespace {

int checked_steps(Index steps) {
  if (steps < 0 || steps >= std::numeric_limits<int>::max())
    throw UsageError("a run has from 0 to 2^31 - 2 steps");
  return static_cast<int>(steps);
}

System& made_ready(System& system, const ProcessGrid& ranks) {
  const Share& share = system.share;
  if (!share.is_whole() && (share.ranks != ranks.ranks() || share.rank != ranks.rank()))
    throw UsageError("a divided system runs on a grid of the ranks that share it");
  share.agree([&] { system.require_complete(); });
  if (system.mesh) system.mesh->chosen = choose_mesh(system);
  return system;
}

}  // namespace

Engine::Engine(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options)
    : ranks_(ranks),
      steps_(checked_steps(steps)),
      system_(made_ready(system, ranks)),
      options_(options) {
  divide_box();
}

void Engine::divide_box() {
  here_.emplace(
      ranks_, lane_, system_, signatures_, exclusions_, status_,
      ListOptions{options_.shared_bytes_cap, backend::has_groups || options_.lists_as_a_gpu});
  divided_box_ = lengths_of(system_.periodic_box());
}

bool Engine::needs_new_bricks(int step) {
  return has_lost_atoms_ || !here_->domains.suits(system_) || (step > 0 && here_->is_crowded());
}

void Engine::divide_box_again(int step) {
  status_.agree();
  download_atoms(ranks_, lane_, here_->particles, system_);  // A search's directions move too.
  if (std::exchange(has_lost_atoms_, false))
    drop_lost_atoms(system_, signatures_, first_step_ + step,
                    system_.drops_lost_atoms && !minimizes_);
  seconds_forwarding_ += here_->halo.seconds_forwarding();
  here_.reset();
  runtime_.drain();
  divide_box();
  if (minimizes_) system_.atoms.velocities = held_velocities_;
}

void Engine::follow_atoms() {
  Box& box = system_.box;
  if (box.is_periodic()) return;
  const Box extent = extent_.measure(here_->particles);
  // An atom that has flown off would take the box with it, and says more.
  if (!(extent.volume() < HUGE_VAL)) status_.agree();
  box.shrink_to(extent);
  has_lost_atoms_ =
      box.is_beyond_a_fixed_face(extent.low) || box.is_beyond_a_fixed_face(extent.high);
  upload_box();
}

void Engine::prepare_check() {
  if (!options_.wraps_at_end) update_atoms();
  Box& box = system_.box;
  if (box.is_periodic()) return;
  box_before_check_ = box;
  const Box extent = extent_.measure(here_->particles);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.is_periodic(axis)) continue;
    box.low[axis] = std::min(box.low[axis], extent.low[axis]);
    box.high[axis] = std::max(box.high[axis], extent.high[axis]);
  }
  upload_box();
}

void Engine::upload_box() { lane_.fill(boxes_, DeviceBox::of(system_.periodic_box())); }

void Engine::compute_forces(int step, const VerletArgument& verlet, Energies energies,
                            Impulses due) {
  const Particles& particles = here_->particles;
  const int number = status_.for_kernels(step);
  if (here_->mesh && due.mesh > 0) {
    enter_on_a_cpu(Phase::kspace);
    mesh_traffic_ += here_->mesh->compute(particles, box_, status_, number, energies);
  }
  if (bonded_.active()) {
    enter_on_a_cpu(Phase::bond);
    bonded_.compute(particles.own, locator(), status_, number, energies);
  }
  if (due.pairs == 0) return;
  enter(Phase::pair);
  ForceStep forces{lane_, particles,           here_->neighbors, here_->halo,      phases_,
                   box_,  status_.on_device(), verlet,           here_->tallies(), energies,
                   number};
  pair_forces_(forces);
}

void Engine::compute_potential(int step, ForceSum::Fixes fixes) {
  const VerletArgument still = verlet(step, Integration::none, false, here_->forces());
  compute_forces(step, still, Energies::tallied);
  force_sum_.submit(here_->particles, bonded_.forces(), mesh_forces(), {}, fixes,
                    Shake::no_prediction(here_->particles), still);
}

Thermo Engine::measure_thermo(int step) {
  status_.agree();
  if (has_barostat_) download_box();
  const Particles& particles = here_->particles;
  const Range moving = minimizes_ ? Range{} : particles.own_rows();
  Thermo thermo =
      meter_.measure(particles.velocities.slice(moving), particles.tags, constants_, tallies());
  thermo.elapsed_steps = step;
  thermo.elapsed_seconds = step > 0 ? clock_.seconds() : 0;
  thermo.neighbor_builds = result_.neighbor_builds;
  thermo.dangerous_builds = result_.dangerous_builds;
  return thermo;
}

void Engine::add_details(Thermo& thermo) {
  meter_.add_sizes_of_forces(here_->forces(), thermo);
  if (options_.detailed_thermo) thermo.replaced_forces = force_sum_.replaced_totals();
}

void Engine::output(int step, Thermo thermo) {
  thermo.statistics = statistics_.measure(here_->particles, here_->forces(), constants_, tallies());
  system_.step = first_step_ + step;
  system_.time = first_time_ + step * system_.timestep;
  result_.last_thermo = thermo;
  if (step == options_.sampled_step) result_.sampled_thermo = thermo;
  if ((dumps(step) || thermo.ends_early) && options_.on_snapshot) {
    update_atoms();
    options_.on_snapshot(options_.snapshots_have_results ? results() : PerAtom());
  }
  if ((prints(step) || thermo.ends_early) && options_.on_thermo) options_.on_thermo(thermo);
}

void Engine::update_atoms() {
  download_atoms(ranks_, lane_, here_->particles, system_);
  if (minimizes_) system_.atoms.velocities = held_velocities_;
}

PerAtom Engine::results() {
  return download_results(ranks_, lane_, here_->particles, system_,
                          {here_->forces(), mesh_forces(), here_->tallies(), bonded_.tallies()});
}

void Engine::start_clock() {
  runtime_.wait(here_->particles.positions);
  messages_before_ = ranks_.messages();
  costs_before_ = runtime_.costs();
  seconds_forwarding_ = -here_->halo.seconds_forwarding();
  mesh_traffic_ = {};
  clock_ = Stopwatch();
  phases_ = {};
}

void Engine::stop_clock() {
  enter(Phase::other);  // A phase is counted once the next begins.
  const double seconds = clock_.seconds();
  runtime_.drain();
  const CommStatistics messages = ranks_.messages().since(messages_before_);
  result_.costs = ranks_.most_of(runtime_.costs().since(costs_before_));
  result_.loop_seconds = ranks_.reduce(seconds, Reduction::max);
  result_.timings = timings_over(ranks_, phases_, seconds,
                                 seconds_forwarding_ + here_->halo.seconds_forwarding(), messages);
  if (ranks_.ranks() == 1) return;
  const std::vector<Index> sent =
      ranks_.reduce<Index>({mesh_traffic_.messages, mesh_traffic_.bytes}, Reduction::sum);
  result_.timings.mesh = {mesh_traffic_.evaluations, sent[0], sent[1]};
}

RunResult Engine::take_result() {
  compute_potential(steps_, ForceSum::Fixes::none);
  status_.agree();
  if (options_.wraps_at_end) update_atoms();
  result_.final_state = results();
  system_.box = box_before_check_.value_or(system_.box);
  result_.used_tiles = here_->neighbors.has_tiles();
  return std::move(result_);
}

VerletArgument Engine::verlet(int step, Integration integration, bool checks_skin,
                              const Matrix<double>& forces) const {
  const Particles& particles = here_->particles;
  const Matrix<double>& listed = here_->neighbors.listed_positions();
  const double half_skin = system_.neighbor.skin / 2;
  return bundle<Verlet>(inout(here_->next_positions()),
                        inout(particles.velocities.slice(particles.own_rows())), inout(forces),
                        in(checks_skin ? listed : listed.slice({})), in(particles.tags),
                        in(constants_), inout(status_.on_device()), divided_box_, system_.timestep,
                        half_skin * half_skin, status_.for_kernels(step), integration);
}

TalliesArgument Engine::tallies() const {
  return bundle<TallyTable>(in(here_->tallies()), in(bonded_.tallies()),
                            in(here_->mesh ? here_->mesh->tallies() : here_->tallies().slice({})));
}

}  // namespace runnel::md::internal
