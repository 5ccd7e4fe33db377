// What a pair style is. Each is a header in styles/ that specialises Style for its own value of
// PairStyle. It includes no Kokkos, so that the readers of scripts build without it.
#pragma once

#include <array>
#include <string_view>

#include "runnel/backends/math.hpp"
#include "runnel/md/verify/reference.hpp"

namespace runnel::md::internal {

/// What a kernel knows of an atom. The scalar is its charge, or under EAM its embedding slope.
struct Site {
  int type;
  double scalar;
};

struct Distance {
  double squared;
  double inverse;  ///< Computed only for a style that `uses_root`.

  RUNNEL_FUNCTION double length() const { return squared * inverse; }
};

struct PairTerm {
  double force_over_distance = 0;
  double van_der_waals = 0;
  double coulomb = 0;
};

/// A style derives from this, and hides the members that differ for it. It adds:
///
/// - `Coefficients`, the constants of one pair of types, made by `Coefficients::of`;
/// - a constructor from the System, which keeps any other constants;
/// - `operator()`, the kernel. It gives zero beyond the cutoff, and CPUs vectorise it only if it
///   has no branch;
/// - `direct_sum`, the same physics written again plainly, which every run is checked against.
struct StyleDefaults {
  static constexpr std::string_view name{};  ///< As scripts spell it.
  static constexpr std::array coefficient_names{"epsilon", "sigma"};
  static constexpr std::size_t most_cutoffs = 1;
  static constexpr bool uses_charges = false;
  static constexpr bool uses_root = true;

  /// Reads the numbers of `pair_style` that come before the cutoff.
  static void read_arguments(PairSettings& /*pair*/, const NextNumber& /*next*/) {}
  /// The energy that an atom has by itself.
  RUNNEL_FUNCTION PairTerm own_term(Site /*own*/) const { return {}; }
};

template <PairStyle>
struct Style : StyleDefaults {};

}  // namespace runnel::md::internal
