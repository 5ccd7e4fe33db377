#include "apps/records/peaks.hpp"

#include <array>

#include "runnel/support/strings.hpp"

namespace runnel::apps {
namespace {

struct Card {
  const char* name;
  double gflops;
  std::optional<double> gbytes_per_second;
};

// A device is the first card here whose name is a part of its own. An MI250X shows as two devices.
// The PCIe and NVL forms of the H100 and H200 are slower than the ones listed, and are left out.
constexpr std::array cards{Card{"P100-PCIE-12GB", 4700, 549},
                           Card{"P100-PCIE", 4700, 732},
                           Card{"P100-SXM2", 5300, 732},
                           Card{"V100-PCIE", 7000, 900},
                           Card{"V100-SXM2", 7800, 900},
                           Card{"V100S", 8200, 1134},
                           Card{"A100-PCIE-40GB", 19500, 1555},
                           Card{"A100-SXM4-40GB", 19500, 1555},
                           Card{"A100 80GB PCIe", 19500, 1935},
                           Card{"A100-SXM4-80GB", 19500, 2039},
                           Card{"NVIDIA A100", 19500, std::nullopt},
                           Card{"H100 80GB HBM3", 66900, 3350},
                           Card{"NVIDIA H200", 66900, 4800},
                           Card{"MI250X", 95700.0 / 2, 3200.0 / 2},
                           Card{"MI300X", 163400, 5300}};

}  // namespace

Datasheet datasheet_of(const std::string& device_name) {
  if (has_part(device_name, "MIG") || has_part(device_name, "NVL")) return {};
  for (const auto& [name, gflops, gbytes_per_second] : cards) {
    if (has_part(device_name, name)) return {gflops, gbytes_per_second};
  }
  return {};
}

}  // namespace runnel::apps
