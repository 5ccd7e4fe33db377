#pragma once

#include <string>

#include "runnel/support/stopwatch.hpp"

namespace runnel::apps {

/// Shows the share done and the time left, on a line that is wiped at the end. Only rank 0 shows
/// it, only in a long run, and only on a terminal unless it is forced.
class ProgressLine {
 public:
  ProgressLine(std::string label, bool forced) : label_(std::move(label)), forced_(forced) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(double share_done);

 private:
  std::string label_;
  bool forced_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
  bool shown_ = false;
};

}  // namespace runnel::apps
