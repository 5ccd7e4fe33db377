// What differs between two sets of runs, apart from their speed, as lines like "driver: 550 ->
// 560".
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

/// The driver, toolkit, MPI, modules, build and host: what a platform's cases have in common.
std::vector<std::string> software_changes(const Runs& before, const Runs& after);

/// The clocks, power cap, throttling and settings under which one case ran.
std::vector<std::string> condition_changes(const Runs& before, const Runs& after);

}  // namespace runnel::site
