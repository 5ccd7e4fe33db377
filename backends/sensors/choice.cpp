#include <cstdlib>

#include "runnel/backends/sensors.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::backend {

std::unique_ptr<Sensors> open_sensors(const DeviceInfo& device) {
  if (starts_with(device.architecture, "sm_")) return open_nvml(device, "libnvidia-ml.so.1");
  if (!starts_with(device.architecture, "gfx")) return nullptr;
  // The library's version number differs among ROCm's releases and Debian's.
  const std::string name = "librocm_smi64.so";
  const char* rocm = std::getenv("ROCM_PATH");
  const std::string installed = (rocm != nullptr ? rocm : "/opt/rocm") + ("/lib/" + name);
  for (const std::string& library : {name, name + ".1", installed}) {
    if (auto sensors = open_rocm_smi(device, library)) return sensors;
  }
  return nullptr;
}

}  // namespace runnel::backend
