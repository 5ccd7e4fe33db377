// Ending a job that hangs, with one message that names the ranks at fault.
//
// A rank that has waited too long calls the roll. Ranks answer from inside their own waits, so a
// frozen one is known by its silence. Of the ranks that call at the same time, the lowest reports.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "runnel/support/stopwatch.hpp"

namespace runnel::internal {

/// Collective over all ranks. Without it, each rank reports its own wait, and names no other.
void prepare_roll_calls();

/// The watchdog's seconds for waits outside a runtime. Zero is no limit.
void limit_set_up_waits(double seconds);
double set_up_limit();

/// One wait.
class Watch {
 public:
  /// Whether the limit is on this wait's progress, or only on the other ranks' answers.
  enum Patience { for_progress, for_answers };

  explicit Watch(double seconds, Patience patience = for_progress)
      : limit_(seconds), patience_(patience) {}

  void note_progress();

  /// To be called while polling finds nothing new; it yields the core. Once this rank has to
  /// report a hang, it gives the clause that says whom the job awaits.
  std::optional<std::string> check(bool awaits_only_messages);

 private:
  enum class Stage { progressing, waiting, asking, alarmed };

  void enter(Stage stage);
  void raise_alarm();

  double limit_;
  Patience patience_;
  Stage stage_ = Stage::progressing;
  std::optional<Stopwatch> in_stage_;
};

/// Watches an MPI call that cannot be polled, from a thread, for as long as it lives. It can end
/// the process, but cannot ask who is late.
class Deadline {
 public:
  explicit Deadline(const char* call);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  bool has_returned_ = false;
  std::thread thread_;
};

}  // namespace runnel::internal
