#include "apps/peaks.hpp"

#include <array>

namespace runnel::apps {

std::optional<double> datasheet_peak(const std::string& device_name) {
  struct Card {
    const char* name;
    double gflops;
  };
  // An MI250X is two devices. The PCIe and NVL forms of the H100 and H200 are slower, and not
  // known.
  constexpr std::array cards{Card{"P100-PCIE", 4700},       Card{"P100-SXM2", 5300},
                             Card{"V100-PCIE", 7000},       Card{"V100-SXM2", 7800},
                             Card{"V100S", 8200},           Card{"NVIDIA A100", 19500},
                             Card{"H100 80GB HBM3", 66900}, Card{"NVIDIA H200", 66900},
                             Card{"MI250X", 95700.0 / 2},   Card{"MI300X", 163400}};
  const auto has = [&](const char* part) { return device_name.find(part) != std::string::npos; };
  if (has("MIG") || has("NVL")) return std::nullopt;
  for (const Card& card : cards) {
    if (has(card.name)) return card.gflops;
  }
  return std::nullopt;
}

}  // namespace runnel::apps
