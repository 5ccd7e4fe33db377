// What a pair style is. Each is a header in styles/ that specialises Style for its own value of
// PairStyle. It includes no Kokkos, so that the readers of scripts build without it.
#pragma once

#include <array>
#include <map>
#include <string_view>

#include "runnel/backends/math.hpp"
#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

using backend::Math;

// `Real` is double, or float in mixed precision.

/// What a kernel knows of an atom. The scalar is its charge, or under EAM its embedding slope.
template <class Real>
struct Site {
  int type;
  Real scalar;
};

template <class Real>
struct Distance {
  Real squared;
  Real inverse;  ///< Computed only for a style that `uses_root`.
  Math math = Math::tuned;

  static RUNNEL_FUNCTION Distance of(Real squared, bool uses_root, Math math = Math::tuned) {
    return {squared, uses_root ? backend::inverse_sqrt(squared, math) : 0, math};
  }
  RUNNEL_FUNCTION Real length() const { return squared * inverse; }
};

template <class Real>
struct PairTerm {
  Real force_over_distance = 0;
  Real van_der_waals = 0;
  Real coulomb = 0;
};

// A style writes its direct sum with these, which md/verify/direct_sum.cpp defines.

/// The error that rounding may cause, as a share of the size of what was summed.
inline constexpr double rounding_tolerance = 1e-9;
/// The same for the forces that mixed precision computes in FP32.
inline double rounding_in(ForcePrecision precision) {
  return precision == ForcePrecision::mixed ? 1e-5 : rounding_tolerance;
}

/// Another atom, or a periodic copy of one, as seen from the atom that is checked.
struct Nearby {
  Index atom;
  Vec3 offset;
  double distance;
  PairWeights weights{};
};

/// The weights of the atoms that are up to three bonds from this one.
std::map<Index, PairWeights> special_partners(const System& system, Index atom);
/// Only a partner's nearest periodic copy has those weights.
PairWeights weights_of(const System& system, const std::map<Index, PairWeights>& partners,
                       Index other, Vec3 offset);

/// Every atom within `reach` of this one, which is itself left out.
std::vector<Nearby> atoms_near(const System& system, Index atom, double reach);

/// A value, with the size of the largest parts that cancelled in it.
struct Scaled {
  double value = 0;
  double scale = 0;
};

/// One atom's force and energy. Their scales are the errors that a correct answer may have.
struct DirectSum {
  std::array<Scaled, 3> force;
  Scaled energy;
  double rounding = rounding_tolerance;

  /// Adds half of a pair's energy and all of its repulsion, if it lies within the cutoff. Both are
  /// multiplied by the pair's van der Waals weight. `accuracy` is that of the kernel's formula.
  void add(const Nearby& other, double cutoff, Scaled pair_energy, Scaled repulsion,
           double accuracy = 0);
  /// The same with the pair's Coulomb weight.
  void add_coulomb(Nearby other, double cutoff, Scaled pair_energy, Scaled repulsion);
  /// The same for a screened Coulomb term. What the weight leaves out is the bare term's share.
  void add_screened(Nearby other, double cutoff, double bare_energy, double pair_energy,
                    double repulsion);
};

/// Calls `add_pair(sum, other, coefficients)` for each atom within the longest cutoff.
template <class AddPair>
DirectSum sum_over_pairs(const System& system, Index atom, const AddPair& add_pair) {
  const std::vector<int>& types = system.atoms.types;
  DirectSum sum{{}, {}, rounding_in(system.precision)};
  for (const Nearby& other : atoms_near(system, atom, system.pair.longest_cutoff()))
    add_pair(sum, other, system.pair.between(types[atom], types[other.atom]));
  return sum;
}

/// The energy of the bare Coulomb term between an atom and another.
inline double bare_coulomb(const System& system, Index atom, const Nearby& other) {
  const std::vector<double>& charges = system.atoms.charges;
  return system.coulomb_constant() * charges[atom] * charges[other.atom] / other.distance;
}

/// A style derives from this, and hides the members that differ for it. It adds:
///
/// - `Coefficients`, the constants of one pair of types, made by `Coefficients::of`;
/// - a constructor from the System, which keeps any other constants;
/// - `operator()`, the kernel. It gives zero beyond the cutoff, and CPUs vectorise it only if it
///   has no branch. A plain number such as 0.5 would bring double precision into it;
/// - `direct_sum`, the same physics written again plainly, which every run is checked against.
struct StyleDefaults {
  static constexpr std::string_view name{};  ///< As scripts spell it.
  static constexpr std::array coefficient_names{"epsilon", "sigma"};
  static constexpr std::size_t most_cutoffs = 1;
  static constexpr bool uses_charges = false;
  static constexpr bool uses_root = true;
  /// Whether its Coulomb term leaves out a smooth part, which special pairs must keep in full.
  static constexpr bool is_screened = false;
  static constexpr bool needs_mesh = false;
  /// Whether it has CHARMM's inner cutoffs, and coefficients for 1-4 pairs in place of cutoffs.
  static constexpr bool is_switched = false;

  /// Reads the numbers of `pair_style` that come before the cutoff.
  static void read_arguments(PairSettings& /*pair*/, const NextNumber& /*next*/) {}
  /// The energy that an atom has by itself.
  template <class Real>
  RUNNEL_FUNCTION PairTerm<Real> own_term(Site<Real> /*own*/) const {
    return {};
  }
};

template <PairStyle, class Real = double>
struct Style : StyleDefaults {};

}  // namespace runnel::md::internal
