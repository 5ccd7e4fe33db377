#include "runnel/core/job/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "runnel/core/job/mpi_session.hpp"
#include "runnel/core/options.hpp"
#include "runnel/support/error.hpp"

namespace runnel::internal {
namespace {

constexpr double seconds_between_listening = 0.01;
constexpr double seconds_to_answer_an_alarm = 0.5;
/// For this long after another rank's alarm, the report is left to that rank.
constexpr double seconds_of_deference = 10;
/// Starting thousands of ranks takes a while, whatever limit suits their tasks.
constexpr double extra_seconds_for_blocking_calls = 60;

class RollCall {
 public:
  /// A note has no content but its tag. The last two are the answers.
  enum Note { question, alarm, awaits_messages, awaits_own_work, silence };

  void call(Note note) {
    answers_.assign(hosts_.size(), silence);
    answers_[rank_] = own_answer_;
    outranked_ = false;
    for (int peer = 0; peer < static_cast<int>(hosts_.size()); ++peer) {
      if (peer != rank_) send(note, peer);
    }
  }

  void listen(Note own_answer) {
    own_answer_ = own_answer;
    if (since_listening_.seconds() < seconds_between_listening) return;
    since_listening_ = Stopwatch();
    while (const auto status = next_note()) {
      const auto note = static_cast<Note>(status->MPI_TAG);
      if (note == question || note == alarm) {
        send(own_answer, status->MPI_SOURCE);
      } else {
        answers_.at(status->MPI_SOURCE) = note;
      }
      if (note != alarm) continue;
      since_alarm_.emplace();
      outranked_ = outranked_ || status->MPI_SOURCE < rank_;
    }
  }

  bool all_answered() const { return std::count(answers_.begin(), answers_.end(), silence) == 0; }
  bool outranked() const { return outranked_; }
  bool heard_an_alarm() const {
    return since_alarm_ && since_alarm_->seconds() < seconds_of_deference;
  }

  std::string culprits() const {
    if (!all_answered()) return "; no answer comes from " + ranks_with(silence);
    const std::string busy = ranks_with(awaits_own_work);
    return busy.empty() ? "; every rank answers and awaits messages, so they are deadlocked"
                        : "; a task is still running on " + busy;
  }

 private:
  void send(Note note, int peer) const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, peer, note, communicator_, &request);
    MPI_Request_free(&request);
  }

  std::optional<MPI_Status> next_note() const {
    int found = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_, &found, &status);
    if (found == 0) return std::nullopt;
    MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, communicator_, &status);
    return status;
  }

  std::string ranks_with(Note answer) const {
    constexpr std::size_t most_named = 16;
    std::vector<std::string> names;
    for (std::size_t rank = 0; rank < answers_.size(); ++rank) {
      if (answers_[rank] == answer)
        names.push_back(fmt::format("rank {} on {}", rank, hosts_[rank]));
    }
    if (names.size() > most_named) {
      names[most_named] = fmt::format("and {} more", names.size() - most_named);
      names.resize(most_named + 1);
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  MPI_Comm communicator_ = duplicate(MPI_COMM_WORLD);
  int rank_ = world_rank();
  std::vector<std::string> hosts_ = all_gather(host_name(), communicator_);
  std::vector<Note> answers_;
  Note own_answer_ = awaits_messages;
  bool outranked_ = false;  ///< A lower rank has raised the alarm since this one did.
  Stopwatch since_listening_;
  std::optional<Stopwatch> since_alarm_;
};

std::optional<RollCall> roll;
double limit_of_set_up = RuntimeOptions().watchdog_seconds;

}  // namespace

void prepare_roll_calls() { roll.emplace(); }
void limit_set_up_waits(double seconds) { limit_of_set_up = seconds; }
double set_up_limit() { return limit_of_set_up; }

void Watch::enter(Stage stage) {
  stage_ = stage;
  in_stage_.emplace();
}

void Watch::note_progress() {
  // Progress can be far more frequent than the clock is worth reading.
  static unsigned calls = 0;
  stage_ = Stage::progressing;
  if (roll && ++calls % 16 == 0) roll->listen(RollCall::awaits_own_work);
}

void Watch::raise_alarm() {
  if (roll->heard_an_alarm()) return;
  roll->call(RollCall::alarm);
  enter(Stage::alarmed);
}

std::optional<std::string> Watch::check(bool awaits_only_messages) {
  std::this_thread::yield();
  if (stage_ == Stage::progressing) enter(Stage::waiting);
  const double seconds = in_stage_->seconds();
  const bool overdue = limit_ > 0 && seconds > limit_;
  if (!roll) return overdue && patience_ == for_progress ? std::optional("") : std::nullopt;
  roll->listen(awaits_only_messages ? RollCall::awaits_messages : RollCall::awaits_own_work);

  const bool satisfied = patience_ == for_answers && roll->all_answered();
  if (stage_ == Stage::waiting && patience_ == for_answers) {
    if (limit_ == 0 || seconds < limit_ / 8) return std::nullopt;
    roll->call(RollCall::question);
    enter(Stage::asking);
  } else if (satisfied || (stage_ == Stage::alarmed && roll->outranked())) {
    enter(Stage::waiting);
  } else if (stage_ != Stage::alarmed) {
    if (overdue) raise_alarm();
  } else if (seconds > seconds_to_answer_an_alarm) {
    return roll->culprits();
  }
  return std::nullopt;
}

Deadline::Deadline(const char* call) {
  if (set_up_limit() == 0) return;
  thread_ = std::thread([this, call, limit = set_up_limit() + extra_seconds_for_blocking_calls] {
    std::unique_lock lock(mutex_);
    const std::chrono::duration<double> seconds(limit);
    if (returned_.wait_for(lock, seconds, [this] { return has_returned_; })) return;
    std::cerr << fmt::format("runnel: error on {}: {} has not returned for {:g} s\n", host_name(),
                             call, limit);
    std::_Exit(static_cast<int>(ExitCode::environment));
  });
}

Deadline::~Deadline() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    has_returned_ = true;
  }
  returned_.notify_one();
  thread_.join();
}

}  // namespace runnel::internal
