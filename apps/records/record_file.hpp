#pragma once

#include <future>
#include <mutex>
#include <string>

#include "runnel/support/stopwatch.hpp"

namespace runnel::apps {

/// A growing JSON array, whose file is replaced in one step, so that a killed job keeps what it
/// finished. Once it is large, a timer writes together the records that follow each other closely.
/// A stream gets the array once, from `flush`.
class RecordFile {
 public:
  explicit RecordFile(std::string path) : path_(std::move(path)) {}

  void add(const std::string& record);
  /// Writes what was held back.
  void flush();
  /// The same on the way out, when there is already an error to report.
  void try_to_flush() noexcept;

 private:
  void write();
  /// Rethrows the timer's error.
  void end_timer();

  std::string path_;
  std::mutex mutex_;  ///< For the next three.
  std::string elements_;
  bool held_back_ = false;
  Stopwatch since_written_;
  std::future<void> timer_;
  std::promise<void> hurry_;  ///< Last, so that its end wakes the timer before that is awaited.
};

}  // namespace runnel::apps
