#pragma once

#include "apps/records/record.hpp"
#include "runnel/backends/sensors.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::apps {

/// A record's `telemetry`, from each GPU's usage during a solution that takes so many seconds.
/// Power is the mean GPU's, and the rest the worst one's.
Json telemetry_of(const std::string& source, const std::vector<backend::Reading>& gpus,
                  double seconds);

/// Collective. The usage of every rank that gives one.
std::vector<backend::Reading> gather_usage(const ProcessGrid& grid,
                                           const std::optional<backend::Reading>& own);

}  // namespace runnel::apps
