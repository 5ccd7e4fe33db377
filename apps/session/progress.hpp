#pragma once

#include <string>

#include "runnel/support/stopwatch.hpp"

namespace runnel::apps {

/// A line with the share done and the time left, wiped at the end. It appears only in a long run,
/// on rank 0, and unless forced only when the standard error is a terminal.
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
