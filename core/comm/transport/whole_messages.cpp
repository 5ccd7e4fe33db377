#include <fmt/core.h>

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
      : copier_(channel.copier), stand_in_(stand_in_for(channel, span, from.peer)), span_(span) {
    check_mpi(
        MPI_Irecv(stand_in_.owner ? stand_in_.span.data : span.data, static_cast<int>(span.bytes),
                  MPI_BYTE, from.peer, from.tag, from.communicator, &request_),
        "posting a message");
  }

  bool advance() override {
    if (request_ == MPI_REQUEST_NULL) return copying_.advance();
    MPI_Status status{};
    if (!complete(request_, &status)) return false;
    int received = 0;
    MPI_Get_count(&status, MPI_BYTE, &received);
    require_expected_size(status.MPI_SOURCE, received, span_.bytes);
    if (stand_in_.owner) copying_.add(copier_.copy(Copier::incoming, stand_in_.span, span_));
    return copying_.size() == 0;
  }

 private:
  Copier& copier_;
  Copier::Scratch stand_in_;
  Span span_;
  Operations copying_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace

void require_expected_size(int sender, std::size_t sent, std::size_t expected) {
  if (sent == expected) return;
  throw UsageError(
      fmt::format("rank {} sent {} bytes where {} were expected", sender, sent, expected));
}

std::unique_ptr<Operation> send_whole(Channel& channel, const Span& span, const Envelope& envelope,
                                      Channel::Order* order) {
  return std::make_unique<WholeSend>(channel, span, envelope, order);
}

std::unique_ptr<Operation> receive_whole(Channel& channel, const Span& span,
                                         const Envelope& envelope) {
  return std::make_unique<WholeReceive>(channel, span, envelope);
}

}  // namespace runnel::internal
