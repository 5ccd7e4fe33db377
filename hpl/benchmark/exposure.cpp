#include "runnel/hpl/benchmark/exposure.hpp"

#include <algorithm>
#include <array>

#include "runnel/hpl/phases.hpp"

namespace runnel::hpl::internal {
namespace {

/// Of several phases that go on at once, the first is the one that counts.
constexpr std::array phases{phase::update, phase::panel, phase::swaps, phase::solve};
/// Their places, and then that of the tasks with no phase.
enum Activity { multiplying, factoring, swapping, solving, transferring, activities };

Activity activity_of(const TaskSpan& span) {
  return static_cast<Activity>(std::find(phases.begin(), phases.end(), span.phase) -
                               phases.begin());
}

}  // namespace

Exposure exposure_of(const std::vector<TaskSpan>& timeline) {
  struct Change {
    double time;
    Activity activity;
    int count;
  };
  std::vector<Change> changes;
  for (const TaskSpan& span : timeline) {
    changes.push_back({span.begin, activity_of(span), 1});
    changes.push_back({span.end, activity_of(span), -1});
  }
  std::sort(changes.begin(), changes.end(),
            [](const Change& a, const Change& b) { return a.time < b.time; });

  std::array<int, activities> running{};
  std::array<double, activities + 1> seconds{};
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    running[changes[i].activity] += changes[i].count;
    const auto leading =
        std::find_if(running.begin(), running.end(), [](int count) { return count > 0; }) -
        running.begin();
    seconds[leading] += changes[i + 1].time - changes[i].time;
  }
  return {seconds[factoring], seconds[swapping], seconds[transferring], seconds[solving]};
}

}  // namespace runnel::hpl::internal
