// Where there is no vendor profiler to tell, Kokkos Tools still sees every task.
#include "runnel/backends/streams.hpp"

namespace runnel::backend {

void push_profiler_range(const char* /*name*/) {}
void pop_profiler_range() {}

}  // namespace runnel::backend
