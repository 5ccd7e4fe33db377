// Pennycook, Sewall and Lee's performance portability: the harmonic mean of a code's efficiencies
// over a set of platforms, and zero if it fails on any of them.
#pragma once

#include "apps/site/report/ceilings.hpp"

namespace runnel::site::report {

struct Portability {
  std::vector<std::string> platforms;   ///< These ran the case with the given kernels.
  std::optional<double> architectural;  ///< It uses shares of the measured ceilings.
  std::optional<double> application;    ///< It uses shares of the hardware's best rate.
  std::string obstacle;                 ///< It says why a figure is zero or missing.
};

/// There is no figure for a probe, or for a case that ran on fewer than two platforms.
std::optional<Portability> portability_of(const Case& entry, const std::string& kernels,
                                          const Ceilings& ceilings);

}  // namespace runnel::site::report
