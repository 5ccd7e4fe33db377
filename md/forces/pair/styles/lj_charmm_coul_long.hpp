// pair_style lj/charmm/coul/long INNER OUTER [COULOMB_CUTOFF]
#pragma once

#include "runnel/md/forces/pair/charmm.hpp"
#include "runnel/md/forces/pair/screening.hpp"

namespace runnel::md::internal {

template <>
struct Style<PairStyle::lj_charmm_coul_long> : CharmmStyle {
  static constexpr std::string_view name = "lj/charmm/coul/long";
  static constexpr bool is_screened = true;
  static constexpr bool needs_mesh = true;

  EwaldPairs ewald;

  explicit Style(const System& system) : CharmmStyle(system), ewald(system) {}

  RUNNEL_FUNCTION PairTerm operator()(const Coefficients& pair, Distance distance, Site own,
                                      Site other) const {
    PairTerm term = lennard_jones(pair, distance);
    ewald.add_to(term, distance, own, other);
    return term;
  }

  static DirectSum direct_sum(const System& system, Index atom) {
    return sum_over_pairs(system, atom, [&](DirectSum& sum, Nearby other, const auto& pair) {
      add_switched(sum, system.pair, other, pair);
      EwaldPairs::add_to(sum, system, atom, other);
    });
  }
};

}  // namespace runnel::md::internal
