// Simulated streams: queues of run, record and wait commands that execute late and in any legal
// order. A machine with no GPU then exercises the runtime's real event logic.
#include "runnel/backends/streams.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <random>
#include <vector>

#include "runnel/support/stopwatch.hpp"

#include "runnel/backends/foreign_stream.hpp"

namespace runnel::backend {
namespace {

/// The time at which one recording of an event was reached, once it has been.
using Recording = std::shared_ptr<std::optional<double>>;

struct SimulatedEvent final : Event {
  bool fired() override { return recording->has_value(); }
  double seconds_since(Event& earlier) override {
    return recording->value() - static_cast<SimulatedEvent&>(earlier).recording->value();
  }

  Recording recording;
};

struct Command {
  std::uint64_t ticket;
  std::function<void()> action;
  Recording awaited;
};

struct Commands : std::deque<Command> {
  bool high_priority = false;
};

/// Work runs as it is given, so there is nothing to queue or to wait for.
class EagerStreams final : public Streams {
 public:
  std::unique_ptr<Stream> make_stream(bool /*high_priority*/) override {
    return std::make_unique<EagerStream>();
  }
  std::unique_ptr<Event> make_event(bool timed) override {
    return std::make_unique<EagerEvent>(timed);
  }
  bool finishes_at_once() const override { return true; }

 private:
  struct EagerEvent final : Event {
    explicit EagerEvent(bool is_timed) : timed(is_timed) {}
    bool fired() override { return true; }
    double seconds_since(Event& earlier) override {
      return std::chrono::duration<double>(time - static_cast<EagerEvent&>(earlier).time).count();
    }

    bool timed;
    std::chrono::steady_clock::time_point time;
  };

  struct EagerStream final : Stream {
    void run(std::function<void()> launch) override { launch(); }
    void record(Event& event) override {
      auto& own = static_cast<EagerEvent&>(event);
      if (own.timed) own.time = std::chrono::steady_clock::now();
    }
    void wait(Event& /*event*/) override {}
    void copy(const Copy& copy) override { copy_on_host(copy); }
    void stamp(Event& event) override { record(event); }
    void* native() override { return nullptr; }
  };
};

class SimulatedStreams final : public Streams {
 public:
  SimulatedStreams(StreamOrder order, unsigned seed) : order_(order), random_(seed) {}

  std::unique_ptr<Stream> make_stream(bool high_priority) override;
  std::unique_ptr<Event> make_event(bool /*timed*/) override {
    return std::make_unique<SimulatedEvent>();
  }

  bool make_progress() override {
    Commands* next = choose_runnable();
    if (next == nullptr) return false;
    const Command command = std::move(next->front());
    next->pop_front();
    if (command.action) command.action();
    return true;
  }

  void enqueue(Commands& commands, std::function<void()> action, Recording awaited = nullptr) {
    commands.push_back({++tickets_, std::move(action), std::move(awaited)});
    while (order_ == StreamOrder::random && random_() % 3 == 0 && make_progress()) {
    }
  }

  double now() const { return clock_.seconds(); }

 private:
  Commands* choose_runnable() {
    runnable_.clear();
    for (Commands& commands : streams_) {
      if (commands.empty()) continue;
      const Recording& awaited = commands.front().awaited;
      if (!awaited || awaited->has_value()) runnable_.push_back(&commands);
    }
    if (runnable_.empty()) return nullptr;
    if (order_ == StreamOrder::random) return runnable_[random_() % runnable_.size()];
    if (order_ == StreamOrder::by_priority) {
      const auto urgency = [](Commands* stream) {
        return std::pair(!stream->high_priority, stream->front().ticket);
      };
      return *std::min_element(runnable_.begin(), runnable_.end(),
                               [&](Commands* a, Commands* b) { return urgency(a) < urgency(b); });
    }
    // The youngest command is the furthest from program order.
    return *std::max_element(runnable_.begin(), runnable_.end(), [](Commands* a, Commands* b) {
      return a->front().ticket < b->front().ticket;
    });
  }

  StreamOrder order_;
  std::mt19937 random_;
  std::deque<Commands> streams_;
  std::vector<Commands*> runnable_;
  std::uint64_t tickets_ = 0;
  Stopwatch clock_;
};

class SimulatedStream final : public Stream {
 public:
  SimulatedStream(SimulatedStreams& all, Commands& commands) : all_(all), commands_(commands) {}

  void run(std::function<void()> launch) override { all_.enqueue(commands_, std::move(launch)); }

  void record(Event& event) override {
    const auto recording = std::make_shared<std::optional<double>>();
    static_cast<SimulatedEvent&>(event).recording = recording;
    all_.enqueue(commands_, [recording, &all = all_] { *recording = all.now(); });
  }

  void wait(Event& event) override {
    all_.enqueue(commands_, nullptr, static_cast<SimulatedEvent&>(event).recording);
  }

  void copy(const Copy& copy) override { copy_on_host(copy); }

  void stamp(Event& event) override {
    static_cast<SimulatedEvent&>(event).recording =
        std::make_shared<std::optional<double>>(all_.now());
  }

  void* native() override { return nullptr; }

 private:
  SimulatedStreams& all_;
  Commands& commands_;
};

std::unique_ptr<Stream> SimulatedStreams::make_stream(bool high_priority) {
  streams_.emplace_back().high_priority = high_priority;
  return std::make_unique<SimulatedStream>(*this, streams_.back());
}

}  // namespace

std::unique_ptr<Streams> make_streams(StreamOrder order, unsigned seed) {
  if (order == StreamOrder::eager) return std::make_unique<EagerStreams>();
  return std::make_unique<SimulatedStreams>(order, seed);
}

void make_stream_wait(void* /*waiting*/, void* /*awaited*/) {}

}  // namespace runnel::backend
