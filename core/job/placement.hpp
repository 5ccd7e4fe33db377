// The rules that give each rank a GPU. They see only tables, so they are tested without one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runnel/backends/devices.hpp"

namespace runnel::internal {

/// Takes the UUIDs that each rank of a node sees, and gives each rank an index into its own list.
/// Throws EnvironmentError if two ranks would share a GPU and may not.
std::vector<int> assign_devices(const std::vector<std::vector<std::string>>& visible,
                                bool may_share);

/// What `assign_devices` will give a rank that sees that many GPUs, for use before MPI can say.
/// With several it rests on the launcher's variables, which may be inherited, so it must be
/// checked.
std::optional<int> guess_device(std::size_t visible);

/// How many GPUs those ranks see between them.
std::size_t count_devices(const std::vector<std::vector<std::string>>& visible);

/// Says how to use the GPUs that those ranks see and leave idle. Empty if there are none.
std::string idle_devices_note(const std::vector<std::vector<std::string>>& visible);

/// The place among the visible devices that RUNNEL_DEVICE names, for a sweep. 0 if it is not set.
int first_allowed_device();
/// That device alone, or all if it is not set. Throws EnvironmentError if it names none of them.
std::vector<backend::DeviceInfo> allowed_devices(const std::vector<backend::DeviceInfo>& visible);

/// The visible devices that are allowed. Throws EnvironmentError if there is none.
std::vector<backend::DeviceInfo> find_devices();

/// The error for a rank that sees no GPU, with the variables that can hide one.
std::string no_device_message(const std::string& cause);

struct BuiltFor {
  std::string target;
  std::string architecture;
  std::string targets_by_architecture;  ///< Such as "sm_60=p100 sm_70=v100".
};

/// Throws EnvironmentError, naming the right build, unless this one may run on the device.
void require_architecture(const BuiltFor& build, const backend::DeviceInfo& device,
                          bool allow_mismatch);

}  // namespace runnel::internal
