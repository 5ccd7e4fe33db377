#pragma once

#include <string>

namespace runnel::apps {

/// A JSON array on disk that is whole after each record, so that a killed job keeps what it
/// finished. A stream cannot be rewritten, so it gets the array once, from `flush`.
class RecordFile {
 public:
  explicit RecordFile(std::string path) : path_(std::move(path)) {}

  void add(const std::string& record);
  void flush();
  /// Prints a failure rather than throwing it, for when there is already an error to report.
  void try_to_flush() noexcept;

 private:
  std::string path_;
  std::string open_array_;  ///< The text so far, without its closing bracket.
};

}  // namespace runnel::apps
