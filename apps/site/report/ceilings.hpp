// What a device can do at most, and how near a result comes.
#pragma once

#include <map>

#include "apps/site/report/result_set.hpp"

namespace runnel::site::report {

/// The most that one device can do.
struct Roof {
  std::optional<double> gflops;
  std::optional<double> gbytes_per_second;
};

struct Roofs {
  Roof measured;
  Roof datasheet;
};

struct Efficiency {
  double fraction;
  std::string denominator;  ///< Such as "measured DGEMM (4 x 52,000 GFLOP/s)".
};

class Ceilings {
 public:
  explicit Ceilings(const ResultSet& results);

  /// GPUs are known by their model, whichever build measured them, and CPUs by their platform.
  const std::map<std::string, Roofs>& by_device() const { return roofs_; }
  Roofs roofs_of(const Record& record) const;

  /// These give the result's share of the roofline at its intensity, if that is known.
  std::optional<Efficiency> of_measured(const Result& result) const;
  std::optional<Efficiency> of_datasheet(const Result& result) const;

 private:
  std::map<std::string, Roofs> roofs_;
};

/// Returns the record's key in `Ceilings::by_device`.
std::string device_of(const Record& record);

/// Returns the FP64 rate of each of the result's devices. Probes and mixed precision have none.
std::optional<double> gflops_per_device(const Result& result);

/// Pennycook, Sewall and Lee's performance portability: the harmonic mean of a code's efficiencies
/// over a set of platforms, and zero if it fails on any of them.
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
