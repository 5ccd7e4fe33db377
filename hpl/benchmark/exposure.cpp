#include "runnel/hpl/benchmark/exposure.hpp"

#include <algorithm>
#include <array>

namespace runnel::hpl::internal {
namespace {

/// Of several that go on at once, the first is the one that counts.
enum Activity { multiplying, factoring, swapping, solving, transferring, activities };

Activity activity_of(const TaskSpan& span) {
  const auto is = [&](auto... names) { return ((span.name == names) || ...); };
  if (is("gemm", "host gemm")) return multiplying;
  if (is("load panel", "join panel", "factor panel", "check pivots", "split panel", "store panel"))
    return factoring;
  if (is("compose swaps", "swap rows", "trsm", "host trsm")) return swapping;
  if (is("load b", "swap b", "solve block", "subtract known", "store x", "residual"))
    return solving;
  return transferring;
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
