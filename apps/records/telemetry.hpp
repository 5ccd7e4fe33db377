#pragma once

#include "apps/records/record.hpp"
#include "runnel/backends/sensors.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::apps {

/// Makes a record's `telemetry` from each GPU's usage during a solution that takes `seconds`. Power
/// is the mean over the GPUs. The other figures are the worst GPU's, since it holds the rest back.
Json telemetry_of(const std::string& source, const std::vector<backend::Reading>& gpus,
                  double seconds);

/// Gives every rank the usage of all the ranks that pass one. Every rank of the grid must call it.
std::vector<backend::Reading> gather_usage(const ProcessGrid& grid,
                                           const std::optional<backend::Reading>& own);

}  // namespace runnel::apps
