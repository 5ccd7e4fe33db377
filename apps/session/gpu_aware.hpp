#pragma once

#include "runnel/core/runtime.hpp"

namespace runnel::apps {

/// Sends device memory round the ranks in a runtime with these options. An MPI that cannot
/// take it crashes, so this turns a crash into an error and exit code 3.
void require_gpu_aware_mpi(RuntimeOptions options);

}  // namespace runnel::apps
