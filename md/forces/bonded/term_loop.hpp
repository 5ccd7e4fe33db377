// The loop over each atom's bonded terms. Every atom of a term computes the term, and keeps only
// its own force. That repeats some arithmetic, but needs no atomic sums and no forces sent back
// from ghosts, and it gives the same bits in every run. A lone CPU thread computes each term once.
//
// A Form has its `Real` type, the number of its `atoms`, the Tally of its `energy`, and
// `operator()(type, at, rows, atoms, math)`, which gives TermForces for atoms at those places
// relative to the first.
#pragma once

#include "runnel/backends/math.hpp"
#include "runnel/md/forces/group_sums.hpp"
#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/molecules/locator.hpp"
#include "runnel/md/molecules/signatures.hpp"

namespace runnel::md::internal {

using backend::Math;

template <int Atoms, class Real = double>
struct TermForces {
  Triple<Real> on[Atoms] = {};
  Real energy = 0;
  Real coulomb = 0;
  bool is_broken = false;
};

/// The forces of two atoms that repel each other. The second is at `apart` from the first.
template <class Real>
KOKKOS_INLINE_FUNCTION TermForces<2, Real> repulsion(Triple<Real> apart, Real force_over_distance,
                                                     Real energy) {
  return {{apart * -force_over_distance, apart * force_over_distance}, energy};
}

/// The terms of each signature.
struct TermTable {
  VectorView<const int> starts;
  VectorView<const Term> terms;
  Index terms_per_atom;  ///< The mean over the atoms that have any.
};

struct TermSums {
  MatrixView<double> forces;
  MatrixView<double> tallies;  ///< Empty if the energies are skipped.
  VectorView<FaultReport> faults;
  int step;
  Energies energies;
  bool is_first;  ///< The first kind of terms clears the sums, which saves a launch.
};

template <class Form>
struct TermKernel {
  using Block = backend::Block;
  using Real = typename Form::Real;
  static constexpr int max_threads = 128;
  static constexpr int min_blocks = std::is_same_v<Real, float> ? 6 : 4;

  enum { energy_sum = 3, coulomb_sum, virial_sums, count = virial_sums + components };
  using Sums = Real[count];
  using GroupSums = SumArray<Real, count>;

  /// A term with its atoms found, and its forces on them.
  struct Placed {
    int rows[Form::atoms];
    Triple<Real> at[Form::atoms];
    TermForces<Form::atoms, Real> forces;
  };

  Form form;
  TermTable table;
  Locator atoms;
  TermSums results;
  int threads_per_atom = 1;  ///< A power of two.

  // These three are the portable twin.
  KOKKOS_INLINE_FUNCTION bool skips(Index atom) const {
    const int signature = atoms.tags(atom).signature;
    return !results.is_first && table.starts(signature) == table.starts(signature + 1);
  }
  KOKKOS_INLINE_FUNCTION void add_part(Index atom, int member, int members, GroupSums& sums) const {
    add_terms(atom, member, members, sums.values, Math::portable);
  }
  KOKKOS_INLINE_FUNCTION void take_total(Index atom, const GroupSums& sums) const {
    if (results.is_first) clear(atom);
    finish(atom, sums.values);
  }

  RUNNEL_DEVICE void operator()(Block block) const {
    const Index atom =
        block.index() * (max_threads / threads_per_atom) + block.thread() / threads_per_atom;
    const int member = block.thread() & (threads_per_atom - 1);
    const bool present = atom < rows_of(results.forces);
    if (present && member == 0 && results.is_first) clear(atom);
    Sums sums = {};
    const bool has_terms = present && add_terms(atom, member, threads_per_atom, sums);
    if (Block::ballot(has_terms) == 0) return;
    for (int distance = 1; distance < threads_per_atom; distance *= 2) {
      RUNNEL_UNROLL
      for (int i = 0; i < count; ++i) {
        if (is_kept(i)) sums[i] += Block::from_partner(sums[i], distance);
      }
    }
    if (has_terms && member == 0) finish(atom, sums);
  }

  KOKKOS_INLINE_FUNCTION bool is_kept(int sum) const {
    return sum < energy_sum || results.energies == Energies::tallied ||
           (results.energies == Energies::virial_diagonal && sum >= virial_sums &&
            sum < virial_sums + 3);
  }

  KOKKOS_INLINE_FUNCTION void clear(Index atom) const {
    store(results.forces, atom, {});
    const int first = first_tally(results.energies);
    const int end = results.energies == Energies::tallied
                        ? +bonded_tallies
                        : first + kept_pair_tallies(results.energies);
    for (int column = first; column < end; ++column) results.tallies(atom, column) = 0;
  }

  /// Returns whether the atom has any terms.
  KOKKOS_INLINE_FUNCTION bool add_terms(Index atom, int member, int members, Sums& sums,
                                        Math math = Math::tuned) const {
    const Tag tag = atoms.tags(atom);
    const int begin = table.starts(tag.signature);
    const int end = table.starts(tag.signature + 1);
    for (int k = begin + member; k < end; k += members) {
      const Term& term = table.terms(k);
      Placed placed;
      if (compute(tag, k, placed, sums, math)) add_share(role_in(term), placed, sums);
    }
    return begin < end;
  }

  /// Computes the terms in which this atom is the first of the rank's own, for all their atoms.
  void share_out_terms(Index atom) const {
    const Tag tag = atoms.tags(atom);
    const auto is_own = [&](int row) {
      return row != Locator::absent && row < rows_of(results.forces);
    };
    for (int k = table.starts(tag.signature); k < table.starts(tag.signature + 1); ++k) {
      const Term& term = table.terms(k);
      int first = 0;
      while (term.atoms[first] != 0 && !is_own(atoms.row_of(tag.id + term.atoms[first]))) ++first;
      if (term.atoms[first] != 0) continue;
      Placed placed;
      Sums failure = {};
      if (!compute(tag, k, placed, failure)) {
        finish(atom, failure);
        continue;
      }
      for (int role = first; role < Form::atoms; ++role) {
        Sums sums = {};
        add_share(role, placed, sums);
        if (is_own(placed.rows[role])) finish(placed.rows[role], sums);
      }
    }
  }

  static KOKKOS_INLINE_FUNCTION int role_in(const Term& term) {
    int role = 0;
    RUNNEL_UNROLL
    for (int i = 1; i < Form::atoms; ++i) role = term.atoms[i] == 0 ? i : role;
    return role;
  }

  /// Returns false if the term has no forces. If that is a fault, it makes the sums NaN.
  KOKKOS_INLINE_FUNCTION bool compute(const Tag& tag, int k, Placed& placed, Sums& sums,
                                      Math math = Math::tuned) const {
    const Term& term = table.terms(k);
    const auto fail = [&](int fault) {
      results.faults(fault).report(results.step, tag, k - table.starts(tag.signature));
      sums[0] = NAN;
    };
    bool is_whole = true;
    RUNNEL_UNROLL
    for (int i = 0; i < Form::atoms; ++i) {
      placed.rows[i] = atoms.row_of(tag.id + term.atoms[i]);
      is_whole = is_whole && placed.rows[i] != Locator::absent;
    }
    if (!is_whole) {
      // A special partner that is not even a ghost is beyond the cutoff.
      if (Form::energy >= bond)
        fail(Form::atoms == 5 ? scattered_cross_term : scattered_bond + (Form::energy - bond));
      return false;
    }

    placed.at[0] = {};
    RUNNEL_UNROLL
    for (int i = 1; i < Form::atoms; ++i) {
      const Vec3 step =
          load(atoms.positions, placed.rows[i]) - load(atoms.positions, placed.rows[i - 1]);
      placed.at[i] = placed.at[i - 1] + triple_cast<Real>(atoms.box(0).nearest_image(step));
    }
    placed.forces = form(term.type, placed.at, placed.rows, atoms, math);
    if (placed.forces.is_broken) fail(broken_bond);
    return !placed.forces.is_broken;
  }

  static KOKKOS_INLINE_FUNCTION void add_share(int role, const Placed& placed, Sums& sums) {
    Triple<Real> force{};
    Triple<Real> place{};
    RUNNEL_UNROLL
    for (int i = 0; i < Form::atoms; ++i) {
      if (i != role) continue;
      force = placed.forces.on[i];
      place = placed.at[i];
    }
    RUNNEL_UNROLL
    for (int axis = 0; axis < 3; ++axis) sums[axis] += force[axis];
    sums[energy_sum] += placed.forces.energy * Real(1.0 / Form::atoms);
    sums[coulomb_sum] += placed.forces.coulomb * Real(1.0 / Form::atoms);
    RUNNEL_UNROLL
    for (int c = 0; c < components; ++c)
      sums[virial_sums + c] += component_of_product(place, force, c);
  }

  KOKKOS_INLINE_FUNCTION void finish(Index atom, const Sums& sums) const {
    store(results.forces, atom, load(results.forces, atom) + Vec3{sums[0], sums[1], sums[2]});
    RUNNEL_UNROLL
    for (int c = 0; c < components; ++c) {
      if (is_kept(virial_sums + c)) results.tallies(atom, virial + c) += sums[virial_sums + c];
    }
    if (!is_kept(energy_sum)) return;
    results.tallies(atom, static_cast<int>(Form::energy)) += sums[energy_sum];
    if constexpr (Form::energy == van_der_waals)
      results.tallies(atom, +coulomb) += sums[coulomb_sum];
  }
};

/// An atom can be in fifty dihedrals, and one thread would take too long over those. Idle threads
/// cost time once the card is full, so then each gets several terms.
inline int threads_for_terms(Index terms_per_atom, Index atoms, int multiprocessors) {
  constexpr Index atoms_that_fill_a_multiprocessor = 512;
  const Index terms_per_thread =
      atoms >= atoms_that_fill_a_multiprocessor * multiprocessors ? 3 : 1;
  int threads = 1;
  while (threads < 8 && terms_per_thread * threads * 2 <= terms_per_atom) threads *= 2;
  return threads;
}

template <class Form>
struct SharingKernel {
  TermKernel<Form> terms;

  void operator()(backend::Block /*block*/) const {
    const Index own = rows_of(terms.results.forces);
    for (Index atom = 0; terms.results.is_first && atom < own; ++atom) terms.clear(atom);
    for (Index atom = 0; atom < own; ++atom) terms.share_out_terms(atom);
  }
};

template <class Form>
void loop_over_terms(DeviceContext& device, Form form, TermTable table, Locator atoms,
                     TermSums results) {
  using Kernel = TermKernel<Form>;
  Kernel kernel{form, table, atoms, results};
  const Index own = rows_of(results.forces);
  const bool is_tuned = device.kernels() == Kernels::tuned;
  if constexpr (backend::has_groups) {
    kernel.threads_per_atom =
        threads_for_terms(table.terms_per_atom, own, device.limits().multiprocessors);
    const Index blocks = ceil_div<Index>(own * kernel.threads_per_atom, Kernel::max_threads);
    if (is_tuned) return device.launch("bonded terms", {blocks, Kernel::max_threads}, kernel);
  } else if (is_tuned && device.space().concurrency() == 1) {
    return device.launch("bonded terms", {1, 1}, SharingKernel<Form>{kernel});
  }
  sum_in_groups(device, "bonded terms", own, kernel.threads_per_atom, kernel);
}

/// What the task of one kind of terms works on.
struct TermStep {
  DeviceLane& lane;
  LocatorArgument atoms;
  Matrix<double> forces;
  Matrix<double> tallies;
  Vector<FaultReport> faults;
  int step;
  Energies energies;
  bool is_first;
};

/// Submits that task. It owns the terms' tables on the device.
using TermTask = std::function<void(const TermStep&)>;

/// The terms of one kind on the device.
class DeviceTerms {
 public:
  DeviceTerms(Runtime& runtime, DeviceLane& lane, const Signatures& signatures,
              const std::function<std::vector<Term>(const Signature&)>& terms_of);

  /// `form` is a Form as a task's argument. With no terms to compute, the task is empty.
  template <class Form, class Argument>
  TermTask task(const char* name, const Argument& form) const {
    if (terms_.size() == 0) return {};
    const auto table = bundle<TermTable>(in(starts_), in(terms_), terms_per_atom_);
    return [name, form, table](const TermStep& step) {
      step.lane.submit(name, loop_over_terms<Form>, form, table, step.atoms,
                       bundle<TermSums>(inout(step.forces), inout(step.tallies), inout(step.faults),
                                        step.step, step.energies, step.is_first));
    };
  }

 private:
  Vector<int> starts_;
  Vector<Term> terms_;
  Index terms_per_atom_;
};

}  // namespace runnel::md::internal
