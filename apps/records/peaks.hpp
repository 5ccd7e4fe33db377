#pragma once

#include <optional>
#include <string>

namespace runnel::apps {

/// The datasheet's FP64 rate in GFLOP/s, with matrix units, for one device as the driver names it.
/// Nothing for an unknown card or a MIG slice.
std::optional<double> datasheet_peak(const std::string& device_name);
/// The same for its memory's bandwidth, in GB/s.
std::optional<double> datasheet_bandwidth(const std::string& device_name);

}  // namespace runnel::apps
