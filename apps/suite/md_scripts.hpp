#pragma once

#include "apps/suite/workload.hpp"
#include "runnel/md/input/lammps/interpreter.hpp"

namespace runnel::apps {

/// A script with one run, which needs no file.
md::Script suite_script(Material material, Index cells, Index steps);

}  // namespace runnel::apps
