// Lines of bash that load modules, with Lmod or Environment Modules. They exit with 3 on a failure.
#pragma once

#include "apps/site/cluster/words.hpp"

namespace runnel::site::cluster {

/// Unloads all modules and loads a profile's, which may lack their versions.
std::string load_modules(const Words& modules);

/// Loads a build's modules from the folders that they were found in, and checks that exactly these
/// versions are then loaded.
std::string restore_modules(const Words& modules, const Words& folders);

}  // namespace runnel::site::cluster
