#include "runnel/core/comm/transport/channel.hpp"

#include "runnel/core/comm/transport/transfers.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel::internal {
namespace {

Index largest_tag() {
  int* largest = nullptr;
  int known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest, &known);
  return *largest;
}

}  // namespace

Channel::Channel(MPI_Comm communicator, const RuntimeOptions& options, Copier& shared_copier)
    : copier(shared_copier),
      for_program_(duplicate(communicator)),
      for_runtime_(duplicate(communicator)),
      rank_(place_in(communicator).rank),
      numbers_(largest_tag() / purposes),
      longest_chunk_(options.message_chunk_bytes),
      links_(choose_routes(for_runtime_, options)),
      orders_(links_.size()),
      chunks_sent_(links_.size()) {}

Channel::~Channel() {
  if (!mpi_is_running()) return;
  MPI_Comm_free(&for_program_);
  MPI_Comm_free(&for_runtime_);
}

Envelope Channel::envelope(int peer, Purpose purpose, Index number) const {
  return {for_runtime_, peer, static_cast<int>(number % numbers_ * purposes + purpose)};
}

void Channel::send_receipts() {
  for (const Envelope& to : receipts_) {
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, to.peer, to.tag, to.communicator, &request),
              "posting a message");
    MPI_Request_free(&request);
  }
  receipts_.clear();
}

bool Channel::has_ranks_of(MPI_Comm communicator) const {
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(for_program_, communicator, &relation);
  return relation == MPI_CONGRUENT;
}

bool Channel::is_short(const Span& span) const {
  return span.bytes <= std::min(longest_short_message, longest_chunk_);
}

std::unique_ptr<Operation> Channel::send(const Span& span, const Envelope& envelope) {
  statistics.bytes_sent += static_cast<Index>(span.bytes);
  // A collective has a tag of its own, and waits for one message to a peer before it sends another.
  Order* order = envelope.communicator == for_program_ ? &orders_[envelope.peer] : nullptr;
  return is_short(span) ? send_whole(*this, span, envelope, order)
                        : send_in_chunks(*this, span, envelope, order, chunks_sent_[envelope.peer]);
}

std::unique_ptr<Operation> Channel::receive(const Span& span, const Envelope& envelope) {
  statistics.bytes_received += static_cast<Index>(span.bytes);
  return is_short(span) ? receive_whole(*this, span, envelope)
                        : receive_in_chunks(*this, span, envelope);
}

}  // namespace runnel::internal
