#pragma once

#include <optional>
#include <string>

namespace runnel::apps {

struct Datasheet {
  std::optional<double> gflops;  ///< In FP64, with matrix units.
  std::optional<double> gbytes_per_second;
};

/// Looks up one device by the driver's name for it. An unknown card or a MIG slice has no figures.
Datasheet datasheet_of(const std::string& device_name);

}  // namespace runnel::apps
