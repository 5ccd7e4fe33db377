#include "runnel/core/comm/collectives.hpp"

#include <utility>

namespace runnel::internal {
namespace {

/// Below this, latency is what counts, and a collective takes log2(ranks) rounds.
constexpr std::size_t latency_bound_bytes = 64 << 10;
/// Long collectives go a segment at a time, which bounds their scratch memory and lets a rank pass
/// one segment on while it receives the next.
constexpr std::size_t shortest_segment = 1 << 20;
constexpr std::size_t longest_segment = 32 << 20;
constexpr std::size_t segments_in_flight = 3;

/// A span cut into `count` parts that differ by one element at most.
Parts cut_evenly(const Span& span, std::size_t count, std::size_t element_bytes) {
  const auto start = [&](std::size_t part) {
    return span.bytes / element_bytes * part / count * element_bytes;
  };
  Parts parts(count);
  for (std::size_t i = 0; i < count; ++i) parts[i] = span.part(start(i), start(i + 1) - start(i));
  return parts;
}

void copy(Channel& channel, Operations& now, const Span& from, const Span& to) {
  if (from.bytes == 0 || from.data == to.data) return;
  now.add(channel.copier.copy(to.on_device() ? Copier::incoming : Copier::outgoing, from, to));
}

/// `terms` has a vector of the result's size from each rank, with rank 0's at place `first`.
void combine(Channel& channel, Operations& now, const Span& terms, int first, const Span& result,
             Operator how) {
  if (result.bytes == 0) return;
  const Span place = result.contiguous() ? result : terms.part(0, result.bytes);
  const auto count = static_cast<Index>(result.bytes / how.element_bytes);
  now.add(channel.copier.combine({how, terms.data, channel.ranks(), first, count, place.data},
                                 result.layout.memory));
  copy(channel, now, place, result);  // On a device it follows the sum, in the same stream.
}

/// Bruck's all-gather, in pinned memory, so that device memory crosses the bus once. It ends with
/// `deliver(now, all)`, where `all` starts with this rank's part, and goes on round the ranks.
/// Latency is all that counts here, so it does without the allocations of Phases.
template <class Deliver>
class ShortGather final : public Operation {
 public:
  ShortGather(Channel& channel, const Span& own, Deliver deliver)
      : channel_(channel),
        number_(channel.number_collectives(1)),
        each_(own.bytes),
        all_(channel.copier.scratch(Memory::host, each_ * channel.ranks())),
        deliver_(deliver) {
    copy(channel, active_, own, all_.span.part(0, each_));
  }

  bool advance() override {
    active_.advance();
    while (active_.size() == 0 && held_ < channel_.ranks()) start_round();
    if (active_.size() == 0 && !std::exchange(delivered_, true)) deliver_(active_, all_.span);
    return active_.size() == 0;
  }

 private:
  void start_round() {
    const int ranks = channel_.ranks();
    const auto ahead = [&](int distance) {
      return channel_.envelope((channel_.rank() + distance) % ranks, Channel::collective, number_);
    };
    const std::size_t bytes = std::min(held_, ranks - held_) * each_;
    active_.add(channel_.send(all_.span.part(0, bytes), ahead(ranks - held_)));
    active_.add(channel_.receive(all_.span.part(held_ * each_, bytes), ahead(held_)));
    held_ *= 2;
  }

  Channel& channel_;
  Index number_;
  std::size_t each_;
  Copier::Scratch all_;
  Deliver deliver_;
  int held_ = 1;  ///< The parts that this rank has once the current round is over.
  bool delivered_ = false;
  Operations active_;
};

template <class Deliver>
std::unique_ptr<Operation> gather_short(Channel& channel, const Span& own, Deliver deliver) {
  return std::make_unique<ShortGather<Deliver>>(channel, own, deliver);
}

/// The phases of one collective, or of one segment. In a phase a rank sends a peer one message at
/// most, so they can all have one tag.
class Collective final : public Phases {
 public:
  Collective(Channel& channel, Index number) : channel_(channel), number_(number) {}
  explicit Collective(Channel& channel) : Collective(channel, channel.number_collectives(1)) {}

  /// Ranks are counted round the end.
  void then_send(const Span& span, int to) {
    then([this, span, to](Operations& now) { now.add(send(span, to)); });
  }
  void then_receive(const Span& span, int from) {
    then([this, span, from](Operations& now) { now.add(receive(span, from)); });
  }

  /// Each rank starts with its neighbour, so that they do not all turn to rank 0 at once.
  void then_all_to_all(Parts outgoing, Parts incoming) {
    then([this, outgoing = std::move(outgoing), incoming = std::move(incoming)](Operations& now) {
      for (int distance = 1; distance < ranks_; ++distance) {
        const int from = wrapped(rank_ - distance);
        const int to = wrapped(rank_ + distance);
        if (incoming[from].bytes > 0) now.add(receive(incoming[from], from));
        if (outgoing[to].bytes > 0) now.add(send(outgoing[to], to));
      }
      copy(channel_, now, outgoing[rank_], incoming[rank_]);
    });
  }

  void then_reduce_scatter(const Parts& terms, const Span& result, Operator how) {
    scratch_ = channel_.copier.scratch(result.layout.memory, result.bytes * ranks_);
    const Span received = scratch_.span;
    then_all_to_all(terms, cut_evenly(received, ranks_, 1));
    then([this, received, result, how](Operations& now) {
      combine(channel_, now, received, 0, result, how);
    });
  }

 private:
  int wrapped(int rank) const { return (rank % ranks_ + ranks_) % ranks_; }

  Envelope envelope(int peer) const {
    return channel_.envelope(wrapped(peer), Channel::collective, number_);
  }
  std::unique_ptr<Operation> send(const Span& span, int to) {
    return channel_.send(span, envelope(to));
  }
  std::unique_ptr<Operation> receive(const Span& span, int from) {
    return channel_.receive(span, envelope(from));
  }

  Channel& channel_;
  Index number_;
  int rank_ = channel_.rank();
  int ranks_ = channel_.ranks();
  Copier::Scratch scratch_;
};

/// Calls `plan(collective, segment)` for each segment, when its turn comes.
template <class Plan>
std::unique_ptr<Operation> in_segments(Channel& channel, const Span& span, std::size_t bytes,
                                       Plan plan) {
  const Index first = channel.number_collectives(static_cast<Index>(ceil_div(span.bytes, bytes)));
  return std::make_unique<Pipeline>(
      span, bytes, segments_in_flight, [&channel, first, plan](const Span& segment, Index number) {
        auto collective = std::make_unique<Collective>(channel, first + number);
        plan(*collective, segment);
        return collective;
      });
}

std::unique_ptr<Operation> broadcast_to_each(Channel& channel, const Span& span, int root) {
  Parts outgoing(channel.ranks(), channel.rank() == root ? span : Span{});
  Parts incoming(channel.ranks());
  incoming[root] = span;
  return all_to_all(channel, outgoing, incoming);
}

std::unique_ptr<Operation> broadcast_down_a_tree(Channel& channel, const Span& span, int root) {
  auto tree = std::make_unique<Collective>(channel);
  const int place = (channel.rank() - root + channel.ranks()) % channel.ranks();
  for (int reached = 1; reached < channel.ranks(); reached *= 2) {
    if (place < reached && place + reached < channel.ranks()) {
      tree->then_send(span, channel.rank() + reached);
    } else if (place >= reached && place < 2 * reached) {
      tree->then_receive(span, channel.rank() - reached);
    }
  }
  return tree;
}

/// No rank sends the span twice, and the one after the root has it first.
std::unique_ptr<Operation> broadcast_along_a_chain(Channel& channel, const Span& span, int root) {
  const int rank = channel.rank();
  const bool is_last = (rank + 1) % channel.ranks() == root;
  const std::size_t bytes =
      std::clamp(span.bytes / 4 / channel.ranks() / 8 * 8, shortest_segment, longest_segment);
  return in_segments(channel, span, bytes, [=](Collective& chain, const Span& segment) {
    if (rank != root) chain.then_receive(segment, rank - 1);
    if (!is_last) chain.then_send(segment, rank + 1);
  });
}

bool is_latency_bound(const Channel& channel, std::size_t bytes) {
  return bytes <= std::min(latency_bound_bytes, channel.longest_chunk());
}

}  // namespace

std::unique_ptr<Operation> broadcast(Channel& channel, const Span& span, int root) {
  // Among a few ranks, one round saves more than the root's repeated sends cost.
  constexpr int few_ranks = 8;
  const int ranks = channel.ranks();
  const std::size_t most_bytes = std::min(2 * longest_segment, channel.longest_chunk());
  if (ranks <= 2 || (ranks <= few_ranks && span.bytes * ranks <= most_bytes)) {
    return broadcast_to_each(channel, span, root);
  }
  return is_latency_bound(channel, span.bytes / 16) ? broadcast_down_a_tree(channel, span, root)
                                                    : broadcast_along_a_chain(channel, span, root);
}

std::unique_ptr<Operation> all_reduce(Channel& channel, const Span& span, Operator how) {
  const int rank = channel.rank();
  const int ranks = channel.ranks();
  if (ranks == 1 || span.bytes == 0) return nullptr;
  if (is_latency_bound(channel, span.bytes * ranks)) {
    const int first = (ranks - rank) % ranks;
    return gather_short(channel, span,
                        [&channel, first, span, how](Operations& now, const Span& terms) {
                          combine(channel, now, terms, first, span, how);
                        });
  }
  // The margin keeps the ranks' uneven parts within the longest segment.
  const std::size_t bytes = longest_segment - ranks * how.element_bytes;
  return in_segments(channel, span, bytes, [=](Collective& collective, const Span& segment) {
    const Parts parts = cut_evenly(segment, ranks, how.element_bytes);
    collective.then_reduce_scatter(parts, parts[rank], how);
    collective.then_all_to_all(Parts(ranks, parts[rank]), parts);
  });
}

std::unique_ptr<Operation> reduce_scatter(Channel& channel, const Parts& terms, const Span& result,
                                          Operator how) {
  auto collective = std::make_unique<Collective>(channel);
  collective->then_reduce_scatter(terms, result, how);
  return collective;
}

std::unique_ptr<Operation> all_to_all(Channel& channel, const Parts& outgoing,
                                      const Parts& incoming) {
  auto collective = std::make_unique<Collective>(channel);
  collective->then_all_to_all(outgoing, incoming);
  return collective;
}

std::unique_ptr<Operation> all_gather(Channel& channel, const Span& own, const Span& all) {
  if (!is_latency_bound(channel, all.bytes)) {
    return all_to_all(channel, Parts(channel.ranks(), own), cut_evenly(all, channel.ranks(), 1));
  }
  const std::size_t before = channel.rank() * own.bytes;
  return gather_short(channel, own, [&channel, all, before](Operations& now, const Span& rotated) {
    copy(channel, now, rotated.part(0, all.bytes - before), all.from(before));
    copy(channel, now, rotated.from(all.bytes - before), all.part(0, before));
  });
}

}  // namespace runnel::internal
