#include <fmt/core.h>

#include <cstring>

#include "runnel/core/comm/transport/transfers.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel::internal {
namespace {

/// It has no owner if MPI takes the span where it is.
Copier::Scratch stand_in_for(Channel& channel, const Span& span, int peer) {
  const bool gpu_aware = channel.link(peer).choice.route == Route::gpu_aware_mpi;
  const Memory memory = span.on_device() && gpu_aware ? Memory::device : Memory::host;
  if (span.bytes == 0 || (span.layout.memory == memory && span.contiguous())) return {};
  if (span.layout.memory != memory)
    channel.statistics.bytes_staged += static_cast<Index>(span.bytes);
  return channel.copier.scratch(memory, span.bytes);
}

bool complete(MPI_Request& request, MPI_Status* status) {
  int done = 0;
  check_mpi(MPI_Test(&request, &done, status), "a message");
  return done != 0;
}

MPI_Request post_receive(void* data, std::size_t bytes, const Envelope& from) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Irecv(data, static_cast<int>(bytes), MPI_BYTE, from.peer, from.tag,
                      from.communicator, &request),
            "posting a message");
  return request;
}

std::size_t bytes_in(const MPI_Status& status) {
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  return static_cast<std::size_t>(count);
}

void require_expected_size(int sender, std::size_t sent, std::size_t expected) {
  if (sent == expected) return;
  throw UsageError(
      fmt::format("rank {} sent {} bytes where {} were expected", sender, sent, expected));
}

class WholeSend final : public Operation {
 public:
  WholeSend(Channel& channel, const Span& span, const Envelope& to, Channel::Order* order)
      : stand_in_(stand_in_for(channel, span, to.peer)),
        span_(stand_in_.owner ? stand_in_.span : span),
        to_(to),
        order_(order != nullptr ? *order : alone_),
        turn_(order_.made++) {
    if (stand_in_.owner) copying_.add(channel.copier.copy(Copier::outgoing, span, span_));
  }

  bool advance() override {
    if (order_.posted < turn_ || !copying_.advance()) return false;
    if (order_.posted == turn_) {
      check_mpi(MPI_Isend(span_.data, static_cast<int>(span_.bytes), MPI_BYTE, to_.peer, to_.tag,
                          to_.communicator, &request_),
                "posting a message");
      ++order_.posted;
    }
    return complete(request_, MPI_STATUS_IGNORE);
  }

 private:
  Copier::Scratch stand_in_;
  Span span_;
  Envelope to_;
  Channel::Order alone_;
  Channel::Order& order_;
  Index turn_;
  Operations copying_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

class WholeReceive final : public Operation {
 public:
  WholeReceive(Channel& channel, const Span& span, const Envelope& from)
      : copier_(channel.copier),
        stand_in_(stand_in_for(channel, span, from.peer)),
        span_(span),
        request_(
            post_receive(stand_in_.owner ? stand_in_.span.data : span.data, span.bytes, from)) {}

  bool advance() override {
    if (request_ == MPI_REQUEST_NULL) return copying_.advance();
    MPI_Status status{};
    if (!complete(request_, &status)) return false;
    const std::size_t received = bytes_in(status);
    // That may be a header, so its size says nothing of the message's.
    if (received == header_bytes && span_.bytes != header_bytes) {
      throw UsageError(fmt::format("rank {} sent another size where {} bytes were expected",
                                   status.MPI_SOURCE, span_.bytes));
    }
    require_expected_size(status.MPI_SOURCE, received, span_.bytes);
    if (stand_in_.owner) copying_.add(copier_.copy(Copier::incoming, stand_in_.span, span_));
    return copying_.size() == 0;
  }

 private:
  Copier& copier_;
  Copier::Scratch stand_in_;
  Span span_;
  Operations copying_;
  MPI_Request request_;
};

/// It has room for any short message that comes by mistake. Cutting that off would hide its size,
/// and Open MPI 4.1 writes past the end of a buffer that is too small.
class HeaderReceive final : public Operation {
 public:
  HeaderReceive(Header& header, const Envelope& from, std::size_t expected)
      : header_(header),
        expected_(expected),
        request_(post_receive(room_.data(), room_.size(), from)) {}

  bool advance() override {
    MPI_Status status{};
    if (!complete(request_, &status)) return false;
    const std::size_t received = bytes_in(status);
    if (received == header_bytes) std::memcpy(&header_, room_.data(), header_bytes);
    require_expected_size(status.MPI_SOURCE, received == header_bytes ? header_.bytes : received,
                          expected_);
    return true;
  }

 private:
  Header& header_;
  std::size_t expected_;
  std::array<std::byte, longest_short_message> room_;  ///< Not cleared, so that it costs no pages.
  MPI_Request request_;
};

}  // namespace

std::unique_ptr<Operation> send_whole(Channel& channel, const Span& span, const Envelope& envelope,
                                      Channel::Order* order) {
  return std::make_unique<WholeSend>(channel, span, envelope, order);
}

std::unique_ptr<Operation> receive_whole(Channel& channel, const Span& span,
                                         const Envelope& envelope) {
  return std::make_unique<WholeReceive>(channel, span, envelope);
}

std::unique_ptr<Operation> receive_header(Header& header, const Envelope& envelope,
                                          std::size_t expected) {
  return std::make_unique<HeaderReceive>(header, envelope, expected);
}

}  // namespace runnel::internal
