#include "runnel/core/trace/exposure.hpp"

#include <algorithm>

namespace runnel::internal {

std::vector<double> exposed_seconds(const std::vector<TaskSpan>& timeline,
                                    const std::vector<std::string_view>& phases) {
  struct Change {
    double time;
    std::ptrdiff_t phase;
    int tasks;
  };
  std::vector<Change> changes;
  for (const TaskSpan& span : timeline) {
    const auto phase = std::find(phases.begin(), phases.end(), span.phase) - phases.begin();
    changes.push_back({span.begin, phase, 1});
    changes.push_back({span.end, phase, -1});
  }
  std::sort(changes.begin(), changes.end(),
            [](const Change& a, const Change& b) { return a.time < b.time; });

  std::vector<int> running(phases.size() + 1);
  std::vector<double> seconds(running.size());
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    running[changes[i].phase] += changes[i].tasks;
    const auto leading =
        std::find_if(running.begin(), running.end(), [](int tasks) { return tasks > 0; });
    if (leading == running.end()) continue;
    seconds[leading - running.begin()] += changes[i + 1].time - changes[i].time;
  }
  return seconds;
}

}  // namespace runnel::internal
