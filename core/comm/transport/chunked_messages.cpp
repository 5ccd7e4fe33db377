#include <limits>

#include "runnel/core/comm/transport/transfers.hpp"
#include "runnel/core/comm/transport/window.hpp"

namespace runnel::internal {
namespace {

constexpr std::size_t staged_chunk_bytes = 2 << 20;
/// A GPU-aware MPI has a pipeline of its own, and a cost for each message.
constexpr std::size_t gpu_aware_chunk_bytes = 32 << 20;

Span note(void* data, std::size_t bytes) { return {static_cast<std::byte*>(data), bytes, {}}; }

/// The envelopes of one chunk, in its direction and against it.
struct ChunkEnvelopes {
  ChunkEnvelopes(const Channel& channel, int peer, Index number)
      : forward(channel.envelope(peer, Channel::to_receiver, number)),
        back(channel.envelope(peer, Channel::to_sender, number)) {}

  Envelope forward;
  Envelope back;
};

class TakeRoom final : public Operation {
 public:
  TakeRoom(std::size_t bytes, std::size_t& offset) : bytes_(bytes), offset_(offset) {}

  bool advance() override {
    const auto room = Window::own().take(bytes_);
    offset_ = room.value_or(0);
    return room.has_value();
  }

 private:
  std::size_t bytes_;
  std::size_t& offset_;
};

/// Room in the window is taken only once the receiver is ready. It is so always given back, and a
/// message that is not yet awaited cannot hold up the others.
class PeerSend final : public Phases {
 public:
  PeerSend(Channel& channel, const Span& chunk, const ChunkEnvelopes& to) {
    const auto await_receiver = [&channel, to](Operations& now) {
      now.add(receive_whole(channel, {}, to.back));
    };
    then(await_receiver);
    then([this, chunk](Operations& now) {
      now.add(std::make_unique<TakeRoom>(chunk.bytes, offset_));
    });
    then([this, &channel, chunk](Operations& now) {
      const Span room{Window::own().data() + offset_, chunk.bytes, {Memory::device}};
      now.add(channel.copier.copy(Copier::outgoing, chunk, room));
    });
    then([this, &channel, to](Operations& now) {
      now.add(send_whole(channel, note(&offset_, sizeof offset_), to.forward, nullptr));
    });
    then(await_receiver);
    then([this](Operations& /*now*/) { Window::own().release(offset_); });
  }

 private:
  std::size_t offset_ = 0;
};

class PeerReceive final : public Phases {
 public:
  PeerReceive(Channel& channel, const Span& chunk, const ChunkEnvelopes& from) {
    then([&channel, from](Operations& now) {
      now.add(send_whole(channel, {}, from.back, nullptr));
    });
    then([this, &channel, from](Operations& now) {
      now.add(receive_whole(channel, note(&offset_, sizeof offset_), from.forward));
    });
    then([this, &channel, chunk, window = channel.link(from.back.peer).window](Operations& now) {
      const Span room{window + offset_, chunk.bytes, {Memory::device}};
      now.add(channel.copier.copy(Copier::incoming, room, chunk));
    });
    then([&channel, from](Operations& /*now*/) { channel.owe_receipt(from.back); });
  }

 private:
  std::size_t offset_ = 0;
};

/// How many chunks one end has in flight.
std::size_t depth_for(const Span& span, const Header& header) {
  if (span.on_device() || header.by_peer_copy) {
    // Two are enough to overlap a copy with a message. More would fill MPI's queue with bulk data,
    // ahead of other lanes' urgent messages.
    return header.chunk_bytes <= staged_chunk_bytes ? 2 : 4;
  }
  // A CPU polls only between its tasks, so it gives MPI all that needs no packing, or else plenty.
  return span.contiguous() ? std::numeric_limits<std::size_t>::max() : 16;
}

Header choose_header(const Channel& channel, const Span& span, int peer, Index first_chunk) {
  const Route route = span.on_device() ? channel.link(peer).choice.route : Route::host;
  const std::size_t chunk_bytes = route == Route::peer_copy       ? Window::own().chunk_bytes()
                                  : route == Route::gpu_aware_mpi ? gpu_aware_chunk_bytes
                                                                  : staged_chunk_bytes;
  return {span.bytes, std::min(chunk_bytes, channel.longest_chunk()), first_chunk,
          route == Route::peer_copy};
}

class ChunkedSend final : public Phases {
 public:
  ChunkedSend(Channel& channel, const Span& span, const Envelope& to, Channel::Order* order,
              const Header& header)
      : header_(header) {
    const auto send = [this, &channel, to](const Span& chunk,
                                           Index number) -> std::unique_ptr<Operation> {
      const ChunkEnvelopes envelopes(channel, to.peer, header_.first_chunk + number);
      if (header_.by_peer_copy) return std::make_unique<PeerSend>(channel, chunk, envelopes);
      return send_whole(channel, chunk, envelopes.forward, nullptr);
    };
    then([this, &channel, span, to, order, send](Operations& now) {
      now.add(send_whole(channel, note(&header_, header_bytes), to, order));
      now.add(
          std::make_unique<Pipeline>(span, header_.chunk_bytes, depth_for(span, header_), send));
    });
  }

 private:
  Header header_;
};

class ChunkedReceive final : public Phases {
 public:
  ChunkedReceive(Channel& channel, const Span& span, const Envelope& from) {
    const auto receive = [this, &channel, from](const Span& chunk,
                                                Index number) -> std::unique_ptr<Operation> {
      const ChunkEnvelopes envelopes(channel, from.peer, header_.first_chunk + number);
      if (header_.by_peer_copy) return std::make_unique<PeerReceive>(channel, chunk, envelopes);
      return receive_whole(channel, chunk, envelopes.forward);
    };
    then([this, from, expected = span.bytes](Operations& now) {
      now.add(receive_header(header_, from, expected));
    });
    then([this, span, receive](Operations& now) {
      now.add(
          std::make_unique<Pipeline>(span, header_.chunk_bytes, depth_for(span, header_), receive));
    });
  }

 private:
  Header header_{};
};

}  // namespace

std::unique_ptr<Operation> send_in_chunks(Channel& channel, const Span& span,
                                          const Envelope& envelope, Channel::Order* order,
                                          Index& chunks_sent) {
  const Header header = choose_header(channel, span, envelope.peer, chunks_sent);
  chunks_sent += static_cast<Index>(ceil_div(header.bytes, header.chunk_bytes));
  if (header.by_peer_copy) channel.statistics.bytes_by_peer_copy += static_cast<Index>(span.bytes);
  return std::make_unique<ChunkedSend>(channel, span, envelope, order, header);
}

std::unique_ptr<Operation> receive_in_chunks(Channel& channel, const Span& span,
                                             const Envelope& envelope) {
  return std::make_unique<ChunkedReceive>(channel, span, envelope);
}

}  // namespace runnel::internal
