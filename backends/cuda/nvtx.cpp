#include <nvtx3/nvToolsExt.h>

#include "runnel/backends/streams.hpp"

namespace runnel::backend {

void push_profiler_range(const char* name) { nvtxRangePushA(name); }
void pop_profiler_range() { nvtxRangePop(); }

}  // namespace runnel::backend
