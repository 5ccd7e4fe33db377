#include "runnel/core/engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "runnel/core/comm/comm_queue.hpp"
#include "runnel/core/device/device_queue.hpp"
#include "runnel/core/engine/kokkos_calls.hpp"
#include "runnel/core/job/mpi_session.hpp"
#include "runnel/core/job/watchdog.hpp"
#include "runnel/support/error.hpp"

namespace runnel::internal {
namespace {

/// A lane is asked what has finished at least this often, which keeps buffers' lists of uses short.
constexpr Sequence tasks_between_polls = 32;
/// A short message arrives in less time than it takes to yield the core.
constexpr int polls_between_yields = 64;

std::uint64_t next_engine_id() {
  static std::atomic<std::uint64_t> count{0};
  return ++count;
}

}  // namespace

Engine::Engine(RuntimeOptions options, std::unique_ptr<backend::Streams> streams)
    : options_(std::move(options)),
      resources_(std::make_unique<Resources>()),
      id_(next_engine_id()) {
  resources_->streams = std::move(streams);
  if (options_.keep_timeline || !options_.trace_file.empty()) resources_->trace.emplace();
}

void Engine::require_usable() const {
  if (std::this_thread::get_id() != thread_ || driving_lanes_) {
    throw UsageError("only the thread that made a runtime may use it, and never inside a task");
  }
  if (!resources_) throw UsageError("a lane was used after its runtime had ended");
  if (failure_) std::rethrow_exception(failure_);
}

Queue* Engine::find_queue(const std::string& name, LaneKind kind) {
  require_usable();
  for (const auto& queue : resources_->queues) {
    if (queue->name() != name) continue;
    if (queue->kind() == kind) return queue.get();
    throw UsageError(fmt::format("'{}' is already the name of another kind of lane", name));
  }
  return nullptr;
}

Queue& Engine::device_queue(const std::string& name, Priority priority) {
  const std::string lane = options_.one_lane ? "one lane" : name;
  if (Queue* known = find_queue(lane, LaneKind::device)) return *known;
  auto& queue = add_queue<DeviceQueue>(lane, *resources_->streams, priority == Priority::high);
  queue.set_context(make_device_context(queue.stream().native(), options_.kernels));
  return queue;
}

Copier& Engine::copier() {
  if (!resources_->copier) resources_->copier.emplace(*resources_->streams);
  return *resources_->copier;
}

template <class Action>
void Engine::stopping_on_error(Action action) {
  driving_lanes_ = true;
  try {
    action();
    driving_lanes_ = false;
  } catch (const std::exception& error) {
    driving_lanes_ = false;
    failure_ = std::current_exception();
    // The other ranks would wait for this one's messages until the job's time ran out.
    if (world_size() > 1) end_job(error);
    throw;
  }
}

void Engine::submit(Queue& queue, const TaskLabel& label, const std::vector<Use>& uses,
                    std::function<void()> body) {
  require_usable();
  if (recording_ != nullptr) return add_to_recording(queue, label, uses, std::move(body));
  needs_.clear();
  for (const Use& use : uses) {
    require_own(*use.storage);
    use.storage->uses.find_conflicts(use.area, use.mode, needs_);
  }
  queue.take_holds(needs_);
  if (options_.one_lane && latest_task_) needs_ = {*latest_task_};

  stopping_on_error([&] {
    const Dependency self{&queue, queue.submitted() + 1};
    for (const Dependency& need : needs_) {
      if (need.queue != &queue) need.queue->expect(need.sequence);
    }
    const bool time_to_poll = self.sequence % tasks_between_polls == 0;
    latest_task_ = self;
    queue.push(
        {std::string(label.name), std::string(label.phase), std::move(body), needs_, time_to_poll},
        uses);
    queue.start_ready();
    // This is done while the task's work is under way, and not at all if that has ended.
    if (queue.finished() < self.sequence) {
      for (const Use& use : uses) use.storage->uses.add(use.area, use.mode, self);
    }

    // Asking a device costs as much as the rest of `submit`, so it is done only when it can help.
    const auto needs_driving = [](const std::unique_ptr<Queue>& lane) {
      return lane->submitted() >
             (lane->kind() == LaneKind::comm ? lane->finished() : lane->started());
    };
    const auto& queues = resources_->queues;
    if (time_to_poll || std::any_of(queues.begin(), queues.end(), needs_driving)) advance();
    if (self.sequence - queue.finished() >= options_.max_pending_tasks) {
      await({{&queue, queue.finished() + 1}});
    }
  });
}

void Engine::wait(const Region& region) {
  require_not_recording("wait");
  const Storage& storage = region.checked_storage();
  require_own(storage);
  std::vector<Dependency> users;
  storage.uses.find_conflicts(region.area, Mode::inout, users);
  ++host_waits_;
  stopping_on_error([&] { await(users); });
}

void Engine::wait_around(const Region& region, const std::function<void()>& submit_copy) {
  wait(region);
  submit_copy();
  wait(region);
  --host_waits_;
}

void Engine::drain() {
  require_not_recording("wait");
  std::vector<Dependency> last_tasks;
  for (const auto& queue : resources_->queues)
    last_tasks.push_back({queue.get(), queue->submitted()});
  ++host_waits_;
  stopping_on_error([&] { await(last_tasks); });
  release_unused_storage();
}

Costs Engine::costs() const {
  require_usable();
  Costs costs{host_waits_, graph_launches_};
  for (const auto& queue : resources_->queues) {
    if (queue->kind() == LaneKind::device) {
      costs.launches += launches_of(static_cast<DeviceQueue&>(*queue).context());
    } else if (queue->kind() == LaneKind::comm) {
      const CommStatistics& statistics = static_cast<CommQueue&>(*queue).channel().statistics;
      costs.messages += statistics.messages;
      costs.bytes_sent += statistics.bytes_sent;
      costs.bytes_received += statistics.bytes_received;
    }
  }
  return costs;
}

void Engine::advance() {
  for (const auto& queue : resources_->queues) queue->poll();
  for (bool any_started = true; any_started;) {
    any_started = false;
    for (const auto& queue : resources_->queues) any_started |= queue->start_ready();
  }
  for (const auto& queue : resources_->queues) {
    if (queue->kind() == LaneKind::comm) static_cast<CommQueue&>(*queue).send_receipts();
  }
}

Sequence Engine::progress() const {
  Sequence count = 0;
  for (const auto& queue : resources_->queues) count += queue->started() + queue->finished();
  return count;
}

void Engine::await(const std::vector<Dependency>& tasks) {
  for (const Dependency& task : tasks) task.queue->expect(task.sequence);
  Watch watch(options_.watchdog_seconds);
  int idle_polls = 0;
  for (const Dependency& task : tasks) {
    while (task.queue->finished() < task.sequence) {
      const Sequence before = progress();
      advance();
      if (progress() != before || resources_->streams->make_progress()) {
        watch.note_progress();
        idle_polls = 0;
      } else if (++idle_polls % polls_between_yields == 0) {
        if (const auto culprits = watch.check(awaits_only_messages())) report_hang(*culprits);
      }
    }
  }
}

bool Engine::awaits_only_messages() const {
  const auto& queues = resources_->queues;
  return std::all_of(queues.begin(), queues.end(), [](const auto& queue) {
    return queue->kind() == LaneKind::comm || queue->started() == queue->finished();
  });
}

void Engine::report_hang(const std::string& culprits) {
  hung_ = true;
  std::string message =
      fmt::format("no task has finished for {:g} s{}", options_.watchdog_seconds, culprits);
  for (const auto& queue : resources_->queues) message += "\n  " + queue->describe_wait();
  throw HangError(message);
}

void Engine::close() {
  const auto& queues = resources_->queues;
  const bool still_working = std::any_of(queues.begin(), queues.end(), [](const auto& queue) {
    return queue->outlived_by_its_work();
  });
  if (hung_ || still_working) {
    // Waiting would hang, and freeing would pull memory from under the work, so it is kept forever.
    static auto* const abandoned = new std::vector<std::unique_ptr<Resources>>;
    abandoned->push_back(std::move(resources_));
  }
  resources_.reset();
}

}  // namespace runnel::internal
