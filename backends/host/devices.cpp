#include "runnel/backends/devices.hpp"

#include <unistd.h>

#include <fstream>

#include "runnel/backends/build_info.hpp"
#include "runnel/backends/residency.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::backend {
namespace {

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto colon = line.find(": ");
    if (starts_with(line, "model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  }
  return "CPU";
}

}  // namespace

std::vector<DeviceInfo> visible_devices() {
  const auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {DeviceInfo{processor_name(), "", "", "default", bytes, ""}};
}

ToolkitVersions toolkit_versions() { return {}; }

void select_device(int /*index*/) {}

DeviceLimits device_limits() {
  constexpr DeviceLimits one_core{1, std::size_t{256} << 10};  // That is about its cache.
  constexpr DeviceLimits three_compute_units{3, std::size_t{64} << 10};
  return RUNNEL_SIMULATED_WAVEFRONTS ? three_compute_units : one_core;
}

int most_resident_blocks() { return device_limits().multiprocessors; }

std::size_t free_device_bytes() { return free_host_bytes(); }

}  // namespace runnel::backend
