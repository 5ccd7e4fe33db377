#pragma once

#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/molecules/signatures.hpp"
#include "runnel/md/statistic.hpp"

namespace runnel::md::internal {

/// Works out a run's Statistics on the devices.
class StatisticsMeter {
 public:
  /// The groups whose members the signatures must tell: two for each statistic.
  static std::vector<Group> groups_of(const std::vector<Statistic>& statistics,
                                      const System& system, bool minimizes);

  StatisticsMeter(const ProcessGrid& ranks, DeviceLane lane, const System& system,
                  const Signatures& signatures, const std::vector<Statistic>& statistics);

  /// Collective, and waits. The system's box must be up to date.
  std::vector<double> measure(const Particles& particles, const Matrix<double>& forces,
                              const Vector<TypeConstants>& constants,
                              const TalliesArgument& tallies);

 private:
  /// They go by the atoms' ids, so they need not follow the atoms from row to row.
  struct Origins {
    Vector<int> ids;
    Vector<Vec3> places;
  };

  Origins upload_origins(const std::string& name);

  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  DeviceLane lane_;
  const System& system_;
  const std::vector<Statistic>& statistics_;
  Matrix<char> memberships_;  ///< By group and signature.
  std::map<std::string, Origins> origins_;
  Matrix<double> parts_;
  Matrix<double> moments_;
};

}  // namespace runnel::md::internal
