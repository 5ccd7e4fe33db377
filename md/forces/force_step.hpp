// One evaluation of the forces: the loop over pairs, its tallies, and its overlap with the halo.
#pragma once

#include "runnel/md/forces/pair/long_loop.hpp"
#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/neighbors/neighbors.hpp"
#include "runnel/md/timings.hpp"

namespace runnel::md::internal {

/// `Pair` is a functor from Coefficients, a Distance and two Sites to a PairTerm. It has a Loop's
/// three `uses_` flags and its `between`, and also `own_term(atom, site)`.
template <class Pair, bool Tallies>
struct ForceLoop {
  using Coefficients = typename Pair::Coefficients;
  static constexpr bool uses_types = Pair::uses_types;
  static constexpr bool uses_scalars = Pair::uses_scalars;
  static constexpr bool uses_root = Pair::uses_root;
  static constexpr int axes = 3;
  static constexpr int sums = axes + (Tallies ? pair_tallies : 0);

  Pair pair;
  Verlet verlet;
  MatrixView<double> tallies;

  KOKKOS_INLINE_FUNCTION Coefficients between(Site own, Site other) const {
    return pair.between(own, other);
  }

  KOKKOS_INLINE_FUNCTION void add(double (&sum)[sums], Vec3 apart, Distance distance, Site own,
                                  Site other, const Coefficients& coefficients) const {
    const PairTerm term = pair(coefficients, distance, own, other);
    RUNNEL_UNROLL
    for (int axis = 0; axis < axes; ++axis) sum[axis] += apart[axis] * term.force_over_distance;
    if constexpr (Tallies) {
      sum[axes + van_der_waals] += term.van_der_waals;
      sum[axes + coulomb] += term.coulomb;
      RUNNEL_UNROLL
      for (int c = 0; c < components; ++c) {
        sum[axes + virial + c] += component_of_square(apart, c) * term.force_over_distance;
      }
    }
  }

  KOKKOS_INLINE_FUNCTION void finish(int atom, Site own, Vec3 position,
                                     const double (&sum)[sums]) const {
    if constexpr (Tallies) {
      // A pair is shared between its two atoms.
      const PairTerm alone = pair.own_term(atom, own);
      RUNNEL_UNROLL
      for (int c = 0; c < pair_tallies; ++c) {
        tallies(atom, c) = sum[axes + c] / 2 + (c == van_der_waals ? alone.van_der_waals
                                                : c == coulomb     ? alone.coulomb
                                                                   : 0);
      }
    }
    verlet.take_force(atom, own.type, position, {sum[0], sum[1], sum[2]});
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
    const double cutoff = neighbors.longest_cutoff();
    const auto atoms = [&](Range rows) {
      return bundle<LoopAtoms>(in(particles.positions.slice(rows)), in(particles.tags),
                               in(scalars.slice(Loop::uses_scalars ? rows : Range{})), in(box),
                               cutoff * cutoff, in(status), step);
    };
    const auto over_tiles = [&](Range chosen, Range rows) {
      if (chosen.empty()) return;
      lane.submit(name, loop_over_tiles<Loop>, loop, atoms(rows), neighbors.tiles(chosen));
    };

    if (neighbors.has_tiles()) over_tiles(neighbors.interior_tiles(), particles.own_rows());
    if (particles.ghosts > 0) {
      clock.enter(Phase::comm, lane.timestamp());
      clock.enter(Phase::pair, lane.timestamp(in(particles.positions.slice(particles.ghost_rows())),
                                              in(scalars)));
    }
    if (neighbors.has_tiles()) return over_tiles(neighbors.boundary_tiles(), particles.all_rows());
    if (neighbors.has_long_list()) {
      return lane.submit(name, loop_over_long_list<Loop>, loop, atoms(particles.all_rows()),
                         neighbors.long_list());
    }
    lane.submit(name, loop_over_global_list<Loop>, loop, atoms(particles.all_rows()),
                neighbors.global_list());
  }

  template <class Pair, class Argument>
  void submit_forces(const Argument& pair, const Vector<double>& scalars) {
    const auto submit = [&](auto with_tallies) {
      using Loop = ForceLoop<Pair, decltype(with_tallies)::value>;
      submit_loop<Loop>("forces", bundle<Loop>(pair, verlet, inout(tallies)), scalars);
    };
    energies == Energies::tallied ? submit(std::true_type()) : submit(std::false_type());
  }
};

/// Submits a pair style's tasks. It owns the style's tables on the device.
using Forces = std::function<void(ForceStep&)>;

Forces make_forces(Runtime& runtime, DeviceLane& lane, const System& system);
Forces embedded_atom_forces(Runtime& runtime, DeviceLane& lane, const System& system);

}  // namespace runnel::md::internal
