#include "apps/records/peaks.hpp"

#include <array>

namespace runnel::apps {
namespace {

struct Card {
  const char* name;
  double gflops;
  std::optional<double> gbytes_per_second;
};

// The first whose name is a part of the device's. An MI250X is two devices. The PCIe and NVL forms
// of the H100 and H200 are slower, and not known.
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

const Card* find_card(const std::string& device_name) {
  const auto has = [&](const char* part) { return device_name.find(part) != std::string::npos; };
  if (has("MIG") || has("NVL")) return nullptr;
  for (const Card& card : cards) {
    if (has(card.name)) return &card;
  }
  return nullptr;
}

}  // namespace

std::optional<double> datasheet_peak(const std::string& device_name) {
  const Card* card = find_card(device_name);
  return card != nullptr ? std::optional(card->gflops) : std::nullopt;
}

std::optional<double> datasheet_bandwidth(const std::string& device_name) {
  const Card* card = find_card(device_name);
  return card != nullptr ? card->gbytes_per_second : std::nullopt;
}

}  // namespace runnel::apps
