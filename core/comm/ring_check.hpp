#pragma once

#include "runnel/core/comm/route.hpp"
#include "runnel/core/runtime.hpp"

namespace runnel {

/// Each rank makes a short and a long message in a kernel, and sends them from device memory to the
/// next rank; rank 0 also broadcasts its own. Collective; gives whether those that came to this
/// rank are whole.
bool ring_messages_arrive(Runtime& runtime);

/// How those messages would reach each rank. Collective.
std::vector<RouteChoice> ring_routes(Runtime& runtime);

}  // namespace runnel
