#pragma once

#include <string>
#include <vector>

#include "runnel/backends/devices.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel {

using backend::DeviceInfo;

struct JobOptions {
  bool share_devices = false;        ///< Lets several ranks use one GPU.
  bool allow_arch_mismatch = false;  ///< Runs a build for an older NVIDIA card from its PTX.
  /// Opens the GPU before MPI starts. Most GPU-aware MPIs look for it only then.
  bool gpu_aware_mpi = false;
};

/// Starts MPI, gives each rank a GPU of its own, and starts Kokkos on it. Every rank makes one.
/// If any rank has no suitable GPU, all throw the same EnvironmentError.
///
/// A program that starts MPI and Kokkos itself needs no Job.
class Job {
 public:
  explicit Job(const JobOptions& options = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  const DeviceInfo& device() const { return device_; }
  /// The threads of Kokkos on the host.
  static int host_threads();
  /// Whether the device is another than the one that this program was built for.
  bool arch_mismatch() const;
  /// A line for each rank, with its host and its device.
  const std::vector<std::string>& placement() const { return placement_; }

 private:
  MpiSession mpi_;
  DeviceInfo device_;
  std::vector<std::string> placement_;
};

namespace internal {

/// Starts MPI as a Job does, for a program that needs it before it needs a device.
MpiSession start_mpi(const JobOptions& options);

}  // namespace internal
}  // namespace runnel
