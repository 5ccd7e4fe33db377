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

}  // namespace runnel::site::report
