// Finding what differs between two sets of runs, as lines such as "driver: 550 -> 560".
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

/// Compares what a platform's cases share: the driver, toolkit, MPI, modules, build and host.
std::vector<std::string> software_changes(const Runs& before, const Runs& after);

/// Compares the clocks, power cap, throttling and settings under which one case ran.
std::vector<std::string> condition_changes(const Runs& before, const Runs& after);

}  // namespace runnel::site
