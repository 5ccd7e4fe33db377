#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runnel/support/stopwatch.hpp"

namespace runnel {

/// A task's name, and the phase of the algorithm that it belongs to, if any. Traces and timelines
/// give both: `lane.submit({"trsm", "swaps"}, ...)`.
struct TaskLabel {
  template <class Text, class = std::enable_if_t<std::is_convertible_v<Text, std::string_view>>>
  TaskLabel(const Text& task, std::string_view of_phase = {}) : name(task), phase(of_phase) {}

  std::string_view name;
  std::string_view phase;
};

/// When a task ran, in seconds since its runtime began.
struct TaskSpan {
  std::string lane;
  std::string name;
  double begin;
  double end;
  std::string phase = {};
};

}  // namespace runnel

namespace runnel::internal {

/// When each task ran, with a track for each lane.
class Trace {
 public:
  /// Seconds since the trace began. Any thread may ask.
  double now() const { return clock_.seconds(); }

  int add_track(std::string name);
  void add_span(int track, std::string name, std::string phase, double begin, double end);

  /// The spans that ended after that time.
  std::vector<TaskSpan> spans_since(double time) const;

  /// In the Trace Event format, which Perfetto opens.
  std::string to_json(int rank) const;

 private:
  struct Span {
    int track;
    std::string name;
    std::string phase;
    double begin;
    double end;
  };

  Stopwatch clock_;
  std::vector<std::string> tracks_;
  std::vector<Span> spans_;
};

}  // namespace runnel::internal
