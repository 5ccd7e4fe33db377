#include "runnel/md/integrate/thermostat.hpp"

namespace runnel::md::internal {
namespace {

using State = Thermostat::State;

/// The chain of Martyna, Tuckerman, Tobias and Klein, at one target temperature.
struct Chain {
  int length;
  int substeps;
  double substep;
  double drag_factor;
  double freedom;
  double thermal_energy;  ///< kT.
  double period2;

  KOKKOS_INLINE_FUNCTION double mass(int link) const {
    return (link == 0 ? freedom : 1) * thermal_energy * period2;
  }

  /// The atoms' kinetic energy drives the first link, and each link's drives the next.
  KOKKOS_INLINE_FUNCTION double acceleration(const State& state, int link) const {
    if (link == 0) return freedom > 0 ? (state.kinetic - freedom * thermal_energy) / mass(0) : 0;
    const double rate = state.rates[link - 1];
    return (mass(link - 1) * rate * rate - thermal_energy) / mass(link);
  }

  KOKKOS_INLINE_FUNCTION void kick(State& state, int link, double drag) const {
    const double friction = exp(-substep / 8 * state.rates[link + 1]);
    state.rates[link] =
        (state.rates[link] * friction + state.accelerations[link] * substep / 4) * drag * friction;
  }

  KOKKOS_INLINE_FUNCTION void advance_half_step(State& state) const {
    state.accelerations[0] = acceleration(state, 0);
    for (int pass = 0; pass < substeps; ++pass) {
      for (int link = length - 1; link >= 0; --link) kick(state, link, drag_factor);
      const double factor = exp(-substep / 2 * state.rates[0]);
      state.velocity_scale *= factor;
      state.kinetic *= factor * factor;
      for (int link = 0; link < length; ++link) {
        state.accelerations[link] = acceleration(state, link);
        kick(state, link, 1);
      }
    }
  }
};

Chain chain_at(const System& system, int step, int steps) {
  const NoseHoover& fix = *system.thermostat;
  const double progress = step > 0 ? static_cast<double>(step) / steps : 0;
  const double target =
      fix.start_temperature + progress * (fix.stop_temperature - fix.start_temperature);
  const double substep = system.timestep / fix.substeps;
  return {fix.chain_length,
          fix.substeps,
          substep,
          1 - substep * fix.drag / fix.period,
          system.freedom(),
          system.units.boltzmann * target,
          fix.period * fix.period};
}

void measure_temperature(DeviceContext& device, Chain chain, bool advances, double to_energy,
                         MatrixView<const double> parts, VectorView<State> states) {
  Kokkos::parallel_for(
      "measure temperature", device.teams(1, partial_sums), KOKKOS_LAMBDA(const Team& team) {
        const auto total = runnel::internal::reduce_in_team<double>(
            team, {0, partial_sums},
            [&](Index part) { return parts(part, 0) + parts(part, 1) + parts(part, 2); });
        if (team.team_rank() > 0) return;
        State& state = states(0);
        state.velocity_scale = 1;
        state.kinetic = total * to_energy;
        if (advances) return chain.advance_half_step(state);
        for (int link = 0; link < chain.length; ++link)
          state.accelerations[link] = chain.acceleration(state, link);
      });
}

void advance_chain(DeviceContext& device, Chain chain, VectorView<State> state) {
  device.for_each(
      "advance chain", 1, KOKKOS_LAMBDA(Index) { chain.advance_half_step(state(0)); });
}

}  // namespace

Thermostat::Thermostat(const ProcessGrid& ranks, DeviceLane lane, const System& system, int steps)
    : ranks_(ranks),
      lane_(std::move(lane)),
      system_(system),
      steps_(steps),
      parts_(ranks.runtime().matrix<double>("kinetic energy", partial_sums, 3)) {
  State state;
  if (active())
    std::copy(system.thermostat->rates.begin(), system.thermostat->rates.end(), state.rates);
  state_ = ranks.runtime().vector_from("thermostat", std::vector{state}, lane_);
}

void Thermostat::end_step(int step, const Particles& particles,
                          const Vector<TypeConstants>& constants) {
  lane_.submit("sum motion", sum_motion, in(particles.velocities.slice(particles.own_rows())),
               in(particles.tags), in(constants), out(parts_));
  ranks_.lanes().all.all_reduce("kinetic energy", parts_);
  lane_.submit("thermostat", measure_temperature, chain_at(system_, step, steps_), step > 0,
               system_.units.mv2_to_energy, in(parts_), inout(state_));
}

void Thermostat::begin_step(int step) {
  lane_.submit("thermostat", advance_chain, chain_at(system_, step, steps_), inout(state_));
}

State Thermostat::state() { return active() ? lane_.download_last(state_) : State(); }

void initial_integrate(DeviceContext& device, MatrixView<const double> positions,
                       VectorView<const State> state, Verlet verlet) {
  device.for_each(
      "kick and drift", rows_of(positions), KOKKOS_LAMBDA(Index atom) {
        const Vec3 kick =
            load(verlet.forces, atom) * verlet.constants(verlet.tags(atom).type).half_kick;
        verlet.drift(atom, load(positions, atom),
                     load(verlet.velocities, atom) * state(0).velocity_scale + kick);
      });
}

}  // namespace runnel::md::internal
