// One evaluation of the forces: the loop over pairs, its tallies, and its overlap with the halo.
#pragma once

#include "runnel/md/forces/pair/global_loop.hpp"
#include "runnel/md/forces/pair/long_loop.hpp"
#include "runnel/md/forces/pair/quad_loop.hpp"
#include "runnel/md/forces/pair/tile_loop.hpp"
#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/neighbors/neighbors.hpp"
#include "runnel/md/timings.hpp"

namespace runnel::md::internal {

/// `Pair` is a functor from Coefficients, a Distance and two Sites to a PairTerm. It has a Loop's
/// `Real`, its three `uses_` flags and its `between`, and also `own_term(atom, site)`.
template <class Pair, Energies Kept>
struct ForceLoop {
  using Real = typename Pair::Real;
  using Coefficients = typename Pair::Coefficients;
  static constexpr bool uses_types = Pair::uses_types;
  static constexpr bool uses_scalars = Pair::uses_scalars;
  static constexpr bool uses_root = Pair::uses_root;
  static constexpr int axes = 3;
  static constexpr int sums = axes + kept_pair_tallies(Kept);

  Pair pair;
  Verlet verlet;
  MatrixView<double> tallies;

  KOKKOS_INLINE_FUNCTION Coefficients between(Site<Real> own, Site<Real> other) const {
    return pair.between(own, other);
  }

  KOKKOS_INLINE_FUNCTION void add(Real (&sum)[sums], Triple<Real> apart, Distance<Real> distance,
                                  Site<Real> own, Site<Real> other,
                                  const Coefficients& coefficients) const {
    const PairTerm<Real> term = pair(coefficients, distance, own, other);
    RUNNEL_UNROLL
    for (int axis = 0; axis < axes; ++axis) sum[axis] += apart[axis] * term.force_over_distance;
    RUNNEL_UNROLL
    for (int i = axes; i < sums; ++i) {
      const int column = column_of(i);
      sum[i] += column < virial
                    ? energy_in(column, term)
                    : component_of_square(apart, column - virial) * term.force_over_distance;
    }
  }

  KOKKOS_INLINE_FUNCTION void finish(int atom, Site<Real> own, Vec3 position,
                                     const double (&sum)[sums]) const {
    if constexpr (Kept != Energies::skipped) {
      // A pair is shared between its two atoms.
      const PairTerm<Real> alone = pair.own_term(atom, own);
      RUNNEL_UNROLL
      for (int i = axes; i < sums; ++i)
        tallies(Index{atom}, column_of(i)) = sum[i] / 2 + energy_in(column_of(i), alone);
    }
    verlet.take_force(atom, own.type, position, {sum[0], sum[1], sum[2]});
  }

  static KOKKOS_INLINE_FUNCTION int column_of(int sum) { return first_tally(Kept) + sum - axes; }
  static KOKKOS_INLINE_FUNCTION Real energy_in(int column, const PairTerm<Real>& term) {
    return column == van_der_waals ? term.van_der_waals : column == coulomb ? term.coulomb : 0;
  }
};

struct ForceStep {
  DeviceLane& lane;
  const Particles& particles;
  const Neighbors& neighbors;
  Halo& halo;
  PhaseClock<Phase>& clock;
  const Vector<DeviceBox>& box;
  const Vector<KernelStatus>& status;
  VerletArgument verlet;
  Matrix<double> tallies;
  Energies energies;
  int step;

  /// Runs the loop over the interior tiles while ghosts are on their way, and then over the others.
  template <class Loop, class Argument>
  void submit_loop(const char* name, const Argument& loop, const Vector<double>& scalars) {
    if (neighbors.is_long()) return submit_over_long_list<Loop>(name, loop, scalars);
    const auto over_tiles = [&](Range chosen, Range rows) {
      if (chosen.empty()) return;
      lane.submit(name, loop_over_tiles<Loop>, loop, atoms<Loop>(rows, scalars),
                  neighbors.tiles(chosen));
    };

    if (neighbors.has_tiles()) over_tiles(neighbors.interior_tiles(), particles.own_rows());
    time_the_wait_for_ghosts(scalars);
    if (neighbors.has_tiles()) return over_tiles(neighbors.boundary_tiles(), particles.all_rows());
    lane.submit(name, loop_over_global_list<Loop>, loop, atoms<Loop>(particles.all_rows(), scalars),
                neighbors.global_list());
  }

  template <class Pair, class Argument>
  void submit_forces(const Argument& pair, const Vector<double>& scalars) {
    // Molecules are what barostats are used on, so only their kernel is compiled a third time.
    if constexpr (Pair::uses_types && Pair::uses_scalars) {
      using Loop = ForceLoop<Pair, Energies::virial_diagonal>;
      if (energies == Energies::virial_diagonal && neighbors.is_long())
        return submit_over_long_list<Loop>("forces", force_loop<Loop>(pair), scalars);
    }
    using Plain = ForceLoop<Pair, Energies::skipped>;
    using Tallied = ForceLoop<Pair, Energies::tallied>;
    energies == Energies::skipped
        ? submit_loop<Plain>("forces", force_loop<Plain>(pair), scalars)
        : submit_loop<Tallied>("forces", force_loop<Tallied>(pair), scalars);
  }

 private:
  template <class Loop, class Argument>
  auto force_loop(const Argument& pair) const {
    return bundle<Loop>(pair, verlet, inout(tallies));
  }

  template <class Loop>
  auto atoms(Range rows, const Vector<double>& scalars) const {
    const double cutoff = neighbors.longest_cutoff();
    return bundle<LoopAtoms>(in(particles.positions.slice(rows)), in(particles.tags),
                             in(scalars.slice(Loop::uses_scalars ? rows : Range{})), in(box),
                             cutoff * cutoff, in(status), step);
  }

  template <class Loop, class Argument>
  void submit_over_long_list(const char* name, const Argument& loop,
                             const Vector<double>& scalars) {
    time_the_wait_for_ghosts(scalars);
    const auto all = atoms<Loop>(particles.all_rows(), scalars);
    if constexpr (!backend::has_groups) {
      if (!neighbors.has_quad_list()) {
        lane.submit(name, loop_over_long_list<Loop>, loop, all, neighbors.long_list(),
                    inout(neighbors.reactions()));
        return;
      }
    }
    if constexpr (std::is_same_v<typename Loop::Real, float>)
      lane.submit("compact atoms", compact, all, neighbors.range(), out(neighbors.compact_atoms()));
    lane.submit(name, loop_over_quads<Loop>, loop, all, neighbors.quad_list(),
                in(neighbors.compact_atoms()), neighbors.range());
  }

  void time_the_wait_for_ghosts(const Vector<double>& scalars) {
    if (particles.ghosts == 0) return;
    clock.enter(Phase::comm, lane.timestamp());
    clock.enter(Phase::pair,
                lane.timestamp(in(particles.positions.slice(particles.ghost_rows())), in(scalars)));
  }
};

/// Submits a pair style's tasks. It owns the style's tables on the device.
using Forces = std::function<void(ForceStep&)>;

Forces make_forces(Runtime& runtime, DeviceLane& lane, const System& system);
Forces mixed_forces(Runtime& runtime, DeviceLane& lane, const System& system);
Forces embedded_atom_forces(Runtime& runtime, DeviceLane& lane, const System& system);

}  // namespace runnel::md::internal
