#pragma once

#include "runnel/core/runtime.hpp"

namespace runnel::apps {

/// Sends device memory round the ranks of a runtime that has `gpu_aware_mpi`. An MPI that cannot
/// take it crashes, so this turns a crash into an error and exit code 3.
void require_gpu_aware_mpi(Runtime& runtime);

}  // namespace runnel::apps
