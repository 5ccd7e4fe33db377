#pragma once

#include <string>
#include <vector>

#include "runnel/support/stopwatch.hpp"

namespace runnel {

/// When a task ran, in seconds since its runtime began.
struct TaskSpan {
  std::string lane;
  std::string name;
  double begin;
  double end;
};

}  // namespace runnel

namespace runnel::internal {

/// When each task ran, with a track for each lane.
class Trace {
 public:
  /// Seconds since the trace began. Any thread may ask.
  double now() const { return clock_.seconds(); }

  int add_track(std::string name);
  void add_span(int track, std::string name, double begin, double end);

  /// The spans that ended after that time.
  std::vector<TaskSpan> spans_since(double time) const;

  /// In the Trace Event format, which Perfetto opens.
  std::string to_json(int rank) const;

 private:
  struct Span {
    int track;
    std::string name;
    double begin;
    double end;
  };

  Stopwatch clock_;
  std::vector<std::string> tracks_;
  std::vector<Span> spans_;
};

}  // namespace runnel::internal
