// Random programs must give what a plain sequential model of all their ranks gives.
#include <array>
#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

using Word = std::uint64_t;

constexpr int side = 6;
constexpr int device_buffers = 3;
constexpr int buffers = device_buffers + 2;
constexpr int lanes_of_a_kind = 3;

enum class Action { on_device, on_host, copy, fill, exchange, broadcast, reduce, look };

struct Place {
  int buffer;
  Range rows;
  Range columns;
};

/// `from` and `to` have one shape, and lie in different buffers.
struct Step {
  Action action;
  int lane;
  Place from;
  Place to;
  Word salt;
};

/// Not commutative, so that any change of order shows.
KOKKOS_INLINE_FUNCTION Word mix(Word old, Word input, Word salt) {
  return (old ^ (old >> 29)) * 0x9e3779b97f4a7c15 + input * 31 + salt;
}

std::vector<Step> random_program(unsigned seed) {
  using A = Action;
  constexpr std::array actions{A::on_device, A::on_device, A::on_device, A::on_device, A::on_device,
                               A::on_device, A::on_host,   A::on_host,   A::copy,      A::copy,
                               A::fill,      A::exchange,  A::broadcast, A::reduce};
  Random random(seed);
  std::vector<Step> program(80);
  for (Step& step : program) {
    step.action = random.chance(0.02) ? A::look : actions[random.between(0, actions.size() - 1)];
    const int first = step.action == A::on_host ? device_buffers : 0;
    const int count =
        (step.action == A::on_device || step.action == A::fill ? device_buffers : buffers) - first;
    const int from = random.between(0, count - 1);
    const int to = (from + random.between(1, count - 1)) % count;
    const int rows = random.between(0, side);
    const int columns = random.between(1, side);
    const auto place = [&](int buffer) {
      const int row = random.between(0, side - rows);
      const int column = random.between(0, side - columns);
      return Place{first + buffer, {row, row + rows}, {column, column + columns}};
    };
    step = {step.action, random.between(0, lanes_of_a_kind - 1), place(from), place(to),
            static_cast<Word>(random.between(0, 1 << 30))};
  }
  return program;
}

using Memories = std::array<std::vector<Word>, buffers>;

Memories initial_memories(int rank) {
  Memories memories;
  for (int buffer = 0; buffer < buffers; ++buffer) {
    for (int i = 0; i < side * side; ++i) memories[buffer].push_back(mix(rank + 1, buffer, i));
  }
  return memories;
}

/// What a rank sees: the words of each `look`, and then all its buffers.
std::vector<Word> model(const std::vector<Step>& program, int own_rank, int ranks) {
  std::vector<Memories> state(ranks);
  for (int rank = 0; rank < ranks; ++rank) state[rank] = initial_memories(rank);
  std::vector<Word> seen;
  for (const Step& step : program) {
    const std::vector<Memories> before = state;
    const auto offset = [](const Place& place, Index item) {
      return place.rows.begin + item % place.rows.size() +
             (place.columns.begin + item / place.rows.size()) * side;
    };
    for (Index item = 0; item < step.to.rows.size() * step.to.columns.size(); ++item) {
      const auto from = [&](int rank) {
        return before[rank][step.from.buffer][offset(step.from, item)];
      };
      const auto old = [&](int rank) {
        return before[rank][step.to.buffer][offset(step.to, item)];
      };
      for (int rank = 0; rank < ranks; ++rank) {
        Word& to = state[rank][step.to.buffer][offset(step.to, item)];
        switch (step.action) {
          case Action::on_device:
          case Action::on_host:
            to = mix(to, from(rank), step.salt);
            break;
          case Action::copy:
            to = from(rank);
            break;
          case Action::fill:
            to = step.salt;
            break;
          case Action::exchange:
            to = from((rank + ranks - 1) % ranks);
            break;
          case Action::broadcast:
            to = old(static_cast<int>(step.salt % ranks));
            break;
          case Action::reduce:
            for (int other = 0; other < ranks; ++other) to += other == rank ? 0 : old(other);
            break;
          case Action::look:
            if (rank == own_rank) seen.push_back(to);
        }
      }
    }
  }
  for (const auto& memory : state[own_rank]) seen.insert(seen.end(), memory.begin(), memory.end());
  return seen;
}

void mix_on_device(DeviceContext& device, MatrixView<const Word> from, MatrixView<Word> to,
                   Word salt) {
  // Real streams reorder only if some kernels are slow.
  const int rounds = build::has_gpu && salt % 3 == 0 ? 20'000 : 0;
  device.for_each(
      "mix", static_cast<Index>(to.size()), KOKKOS_LAMBDA(Index item) {
        Word delay = salt;
        for (int round = 0; round < rounds; ++round) delay = mix(delay, 1, 1);
        if (rounds > 0 && delay == 0) return;
        const Index i = item % rows_of(to);
        const Index j = item / rows_of(to);
        to(i, j) = mix(to(i, j), from(i, j), salt);
      });
}

void mix_on_host(HostContext& /*host*/, HostMatrixView<const Word> from, HostMatrixView<Word> to,
                 Word salt) {
  for (Index j = 0; j < columns_of(to); ++j) {
    for (Index i = 0; i < rows_of(to); ++i) to(i, j) = mix(to(i, j), from(i, j), salt);
  }
}

class Player {
 public:
  explicit Player(Runtime& runtime) : runtime_(runtime) {
    for (int i = 0; i < lanes_of_a_kind; ++i) {
      const std::string number = std::to_string(i);
      device_.push_back(
          runtime.device_lane("device " + number, i == 0 ? Priority::high : Priority::normal));
      host_.push_back(runtime.host_lane("host " + number));
      comm_.push_back(runtime.comm_lane("comm " + number));
    }
    const Memories initial = initial_memories(world_rank());
    for (int buffer = 0; buffer < buffers; ++buffer) {
      on_device_.push_back(runtime.matrix<Word>("on device", side, side));
      on_host_.push_back(runtime.host_matrix<Word>("on host", side, side));
      device_[0].upload(initial[buffer], on_device_[buffer]);
      device_[0].copy(on_device_[buffer], on_host_[buffer]);
    }
  }

  std::vector<Word> play(const std::vector<Step>& program) {
    for (const Step& step : program) submit(step);
    for (int buffer = 0; buffer < buffers; ++buffer) {
      at({buffer, {0, side}, {0, side}}, [&](const auto& whole) { look(whole); });
    }
    return seen_;
  }

 private:
  Matrix<Word> device_part(const Place& at) const {
    return on_device_[at.buffer].block(at.rows, at.columns);
  }
  HostMatrix<Word> host_part(const Place& at) const {
    return on_host_[at.buffer].block(at.rows, at.columns);
  }

  template <class Use>
  void at(const Place& place, Use use) {
    place.buffer < device_buffers ? use(device_part(place)) : use(host_part(place));
  }

  void look(const Matrix<Word>& part) {
    const std::vector<Word> values = device_[1].download(part);
    seen_.insert(seen_.end(), values.begin(), values.end());
  }

  void look(const HostMatrix<Word>& part) {
    runtime_.wait(part);
    for (Index item = 0; item < part.size(); ++item)
      seen_.push_back(part(item % part.rows(), item / part.rows()));
  }

  void submit(const Step& step) {
    DeviceLane& device = device_[step.lane];
    CommLane& comm = comm_[step.lane];
    const int ranks = comm.ranks();
    const Exchange ring{(comm.rank() + 1) % ranks, (comm.rank() + ranks - 1) % ranks};
    const Broadcast broadcast{static_cast<int>(step.salt % ranks)};
    const auto at_both = [&](auto use) {
      at(step.from, [&](const auto& from) { at(step.to, [&](const auto& to) { use(from, to); }); });
    };
    switch (step.action) {
      case Action::on_device:
        return device.submit("mix", mix_on_device, in(device_part(step.from)),
                             inout(device_part(step.to)), step.salt);
      case Action::on_host:
        return host_[step.lane].submit("mix", mix_on_host, in(host_part(step.from)),
                                       inout(host_part(step.to)), step.salt);
      case Action::copy:
        return at_both([&](const auto& from, const auto& to) { device.copy(from, to); });
      case Action::fill:
        return device.fill(device_part(step.to), step.salt);
      case Action::exchange:
        return at_both([&](const auto& from, const auto& to) {
          comm.submit("ring", ring, in(from), out(to));
        });
      case Action::broadcast:
        return at(step.to, [&](const auto& to) { comm.submit("broadcast", broadcast, inout(to)); });
      case Action::reduce:
        return at(step.to, [&](const auto& to) {
          comm.submit("sum", AllReduce{Reduction::sum}, inout(to));
        });
      case Action::look:
        return at(step.to, [&](const auto& to) { look(to); });
    }
  }

  Runtime& runtime_;
  std::vector<DeviceLane> device_;
  std::vector<HostLane> host_;
  std::vector<CommLane> comm_;
  std::vector<Matrix<Word>> on_device_;
  std::vector<HostMatrix<Word>> on_host_;
  std::vector<Word> seen_;
};

bool equals_model(Runtime& runtime, unsigned seed) {
  const std::vector<Step> program = random_program(seed);
  return Player(runtime).play(program) == model(program, world_rank(), world_size());
}

TEST(RandomProgramsOnRanks, EqualTheirSequentialResultUnderEveryStreamOrder) {
  // Ranks that share a GPU take turns at it, which is slow.
  const unsigned seeds = !build::has_gpu ? 40 : world_size() == 1 ? 12 : 3;
  unsigned seed = 0;
  for (const StreamOrder order :
       {StreamOrder::eager, StreamOrder::laziest, StreamOrder::random, StreamOrder::by_priority}) {
    for (unsigned i = 0; i < seeds; ++i, ++seed) {
      const std::vector<Route> routes = routes_to_test();
      RuntimeOptions options = routed(routes[seed / 4 % routes.size()], shuffled(seed));
      options.stream_order = order;
      options.one_lane = seed % 7 == 6;
      if (seed % 5 == 4) options.max_pending_tasks = 3;
      if (seed % 4 == 3) options.message_chunk_bytes = 32;
      Runtime runtime(options);
      EXPECT_TRUE(equals_model(runtime, seed)) << "seed " << seed;
    }
  }
}

/// Streams that forget one wait for an event.
class ForgetfulStreams final : public backend::Streams {
 public:
  ForgetfulStreams(int dropped, unsigned seed)
      : real_(backend::make_streams(StreamOrder::laziest, seed)), countdown_(dropped) {}

  std::unique_ptr<backend::Stream> make_stream(bool high_priority) override {
    return std::make_unique<Forgetful>(real_->make_stream(high_priority), countdown_);
  }
  std::unique_ptr<backend::Event> make_event(bool timed) override {
    return real_->make_event(timed);
  }
  bool make_progress() override { return real_->make_progress(); }

 private:
  struct Forgetful final : backend::Stream {
    Forgetful(std::unique_ptr<Stream> stream, int& waits)
        : real(std::move(stream)), countdown(waits) {}
    void run(std::function<void()> launch) override { real->run(std::move(launch)); }
    void record(backend::Event& event) override { real->record(event); }
    void wait(backend::Event& event) override {
      if (countdown-- != 0) real->wait(event);
    }
    void copy(const backend::Copy& copy) override { real->copy(copy); }
    void stamp(backend::Event& event) override { real->stamp(event); }
    void* native() override { return real->native(); }

    std::unique_ptr<Stream> real;
    int& countdown;
  };

  std::unique_ptr<backend::Streams> real_;
  int countdown_;
};

TEST(RandomPrograms, NoticeOneDroppedEvent) {
  if (build::has_gpu) GTEST_SKIP() << "only simulated streams are sure to expose a race";
  const auto survives = [](int dropped, unsigned seed) {
    Runtime runtime(RuntimeOptions{}, std::make_unique<ForgetfulStreams>(dropped, seed));
    return equals_model(runtime, seed);
  };
  for (unsigned seed = 0; seed < 5; ++seed) {
    EXPECT_TRUE(survives(-1, seed));
    // Some waits are implied by others, or guard values that are overwritten unread.
    int dropped = 0;
    while (dropped < 30 && survives(dropped, seed)) ++dropped;
    EXPECT_LT(dropped, 30) << "seed " << seed;
  }
}

}  // namespace
}  // namespace runnel::test
