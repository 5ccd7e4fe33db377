// What the schedules of dynamics and of minimisation share.
#pragma once

#include "runnel/md/domain/open_box.hpp"
#include "runnel/md/forces/bonded/bonded.hpp"
#include "runnel/md/forces/force_step.hpp"
#include "runnel/md/integrate/force_sum.hpp"
#include "runnel/md/statistics_meter.hpp"
#include "runnel/md/subdomain.hpp"
#include "runnel/md/thermo_meter.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::md::internal {

/// Holds a system's atoms on the devices, computes their forces, and reports and times a run. A
/// schedule derives from it, and moves the atoms. Steps count from the start of the run.
class Engine {
 protected:
  /// Collective, as are all the methods but those that make arguments. Throws as `run` does.
  Engine(const ProcessGrid& ranks, System& system, Index steps, const RunOptions& options);

  /// Whether the box or the atoms have changed so much that `divide_box_again` is due.
  bool needs_new_bricks(int step);
  void divide_box_again(int step);
  /// Moves the faces that follow the atoms, and looks for lost ones. A new list must come next.
  void follow_atoms();
  /// The same for the list that only serves the check: until `take_result`, every face gives way.
  void prepare_check();
  void download_box() { system_.box = lane_.download_last(box_).on_host(); }

  /// Pair, bonded and mesh forces, on three lanes. It leaves out those whose impulse is 0.
  void compute_forces(int step, const VerletArgument& verlet, Energies energies, Impulses due = {});
  /// Leaves the forces in the subdomain's `forces`, with all tallies, and moves no atom.
  void compute_potential(int step, ForceSum::Fixes fixes);

  Thermo measure_thermo(int step);
  void add_details(Thermo& thermo);
  /// Adds the statistics to the thermo, and makes the callbacks that are due.
  void output(int step, Thermo thermo);

  void start_clock();
  void stop_clock();
  /// Brings the system up to date. The lists must be fresh.
  RunResult take_result();

  /// With `checks_skin`, a drift tells the status when the list has become stale.
  VerletArgument verlet(int step, Integration integration, bool checks_skin,
                        const Matrix<double>& forces) const;
  LocatorArgument locator() const { return here_->locator(box_); }
  Matrix<double> mesh_forces() const {
    return here_->mesh ? here_->mesh->forces() : here_->forces().slice({});
  }
  TalliesArgument tallies() const;

  bool prints(int step) const {
    const Index interval = system_.thermo_interval;
    return step == 0 || step == steps_ || (interval > 0 && (first_step_ + step) % interval == 0) ||
           (options_.wants_thermo && options_.wants_thermo(first_step_ + step));
  }
  bool dumps(int step) const {
    return options_.wants_snapshot && options_.wants_snapshot(first_step_ + step);
  }
  bool has_output(int step) const {
    return prints(step) || dumps(step) || step == options_.sampled_step;
  }

  /// A timestamp costs about half a launch, so there is one only where the phase changes.
  template <class... Accesses>
  void enter(Phase phase, const Accesses&... awaited) {
    if (!is_recording_ && !phases_.is_in(phase)) phases_.enter(phase, lane_.timestamp(awaited...));
  }

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  const int steps_;
  System& system_;
  const RunOptions& options_;
  /// Then the velocities stay on the host, and the schedule may keep other vectors in their place.
  const bool minimizes_ = options_.minimization.has_value();
  const Index first_step_ = system_.step;
  const bool has_barostat_ = !minimizes_ && system_.has_barostat();

  DeviceLane lane_ = runtime_.device_lane("md: steps");
  /// The present box, and the one that the neighbour list was built in.
  Vector<DeviceBox> boxes_ =
      runtime_.vector_from("boxes", std::vector(2, DeviceBox::of(system_.periodic_box())), lane_);
  Vector<DeviceBox> box_ = boxes_.slice({0, 1});
  Vector<TypeConstants> constants_ = upload_constants(runtime_, lane_, system_);
  Signatures signatures_{system_,
                         StatisticsMeter::groups_of(options_.statistics, system_, minimizes_)};
  StatusBuffer status_{ranks_, lane_, system_, signatures_};
  Exclusions exclusions_{runtime_, lane_, signatures_};
  BondedForces bonded_{runtime_, system_, signatures_};
  MembershipTable memberships_{runtime_, lane_, system_, signatures_};
  ForceSum force_sum_{ranks_, lane_, system_, memberships_, steps_, options_.detailed_thermo};
  ThermoMeter meter_{ranks_, lane_, system_,
                     minimizes_ ? system_.motion_of({}) : std::array<double, components>{}};
  std::optional<Subdomain> here_;
  bool is_recording_ = false;
  RunResult result_;

 private:
  void divide_box();
  void upload_box();
  void update_atoms();
  PerAtom results();
  /// On a GPU, what other lanes compute takes none of this lane's time.
  void enter_on_a_cpu(Phase phase) {
    if (!build::has_gpu) enter(phase);
  }

  const double first_time_ = system_.time;
  Forces pair_forces_ = make_forces(runtime_, lane_, system_);
  Vec3 divided_box_{};
  const std::vector<Point> held_velocities_ =
      minimizes_ ? system_.atoms.velocities : std::vector<Point>();
  StatisticsMeter statistics_{ranks_, lane_, system_, signatures_, options_.statistics};
  ExtentMeter extent_{ranks_, lane_};
  bool has_lost_atoms_ = false;
  std::optional<Box> box_before_check_;

  Stopwatch clock_;
  PhaseClock<Phase> phases_;
  double seconds_forwarding_ = 0;  ///< What the present halo's clock lacks of the steps' time.
  MeshTraffic mesh_traffic_;
  CommStatistics messages_before_;
  Costs costs_before_;
};

/// The schedule of `RunOptions::minimization`.
RunResult minimize(const ProcessGrid& ranks, System& system, Index steps,
                   const RunOptions& options);

}  // namespace runnel::md::internal
