#pragma once

#include <functional>
#include <optional>

#include "apps/record.hpp"
#include "core/runtime.hpp"
#include "support/text.hpp"

namespace runnel::apps {

struct SessionOptions {
  std::string json_file;
  bool check_input = false;
  JobOptions job;
  RuntimeOptions runtime;
};

struct FreeMemory {
  double device_bytes;
  double host_bytes;
  int most_ranks_on_a_device;
};

/// What every mini-app does around its own work: start-up, records, errors and the exit code.
///
/// Up to and including `start`, all ranks do the same, so an error is printed by one. After it,
/// an error is a rank's own, and ends the job.
class Session {
 public:
  static ExitCode run(const SessionOptions& options, const std::function<void(Session&)>& mini_app);

  /// Runs the action on rank 0, and gives every rank its text or its error.
  static std::string from_rank_0(const std::function<std::string()>& action);
  /// Rank 0 reads the file for all, since the others may not see the same disk.
  static TextFile read(const std::string& path);
  /// Throws on every rank unless rank 0 can write the file.
  static void require_output(const std::string& path);
  /// Prints a line, from rank 0.
  static void say(const std::string& line);

  bool only_checking() const { return options_.check_input; }
  /// Gives each rank its device. Call it once the input is known to be good.
  Runtime& start();
  /// Runs a check that has the same outcome on every rank, so that one prints its error.
  void on_every_rank(const std::function<void()>& check);
  /// Outside the watchdog, since an idle rank can wait for the others as long as a test takes.
  void wait_for_all_ranks();
  /// The least that any rank has, after dividing it among the ranks that share it.
  FreeMemory free_memory();
  const DeviceInfo& device() const { return job_->device(); }
  /// Each rank's device, a line each.
  std::string placement() const;
  /// Rewrites the file of records at once, so that a killed job keeps what it finished.
  void add(const Record& record);

 private:
  explicit Session(SessionOptions options) : options_(std::move(options)) {}

  SessionOptions options_;
  std::optional<Job> job_;
  std::optional<Runtime> runtime_;
  Json records_ = Json::array();
  bool ranks_agree_ = true;
  bool any_failed_ = false;
};

}  // namespace runnel::apps
