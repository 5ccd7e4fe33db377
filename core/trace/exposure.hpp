#pragma once

#include "runnel/core/trace/trace.hpp"

namespace runnel::internal {

/// Divides a timeline among the phases: of several that go on at once, the first in the list
/// counts. One more entry follows theirs, for the time in which only other tasks ran.
std::vector<double> exposed_seconds(const std::vector<TaskSpan>& timeline,
                                    const std::vector<std::string_view>& phases);

}  // namespace runnel::internal
