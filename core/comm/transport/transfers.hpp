// The two ends of a message.
#pragma once

#include <cstddef>

#include "runnel/core/comm/transport/channel.hpp"

namespace runnel::internal {

/// Up to this size, a message costs less through pinned memory than the notes of a peer copy do.
constexpr std::size_t longest_short_message = 64 << 10;

/// What a long message begins with.
struct Header {
  std::size_t bytes;
  std::size_t chunk_bytes;
  Index first_chunk;
  bool by_peer_copy;
};

/// Without its padding it has an odd size, which no message of numbers can be taken for.
constexpr std::size_t header_bytes = offsetof(Header, by_peer_copy) + 1;

// As one MPI message, through scratch memory if MPI cannot take the span where it is. `order` may
// be null.
std::unique_ptr<Operation> send_whole(Channel& channel, const Span& span, const Envelope& envelope,
                                      Channel::Order* order);
std::unique_ptr<Operation> receive_whole(Channel& channel, const Span& span,
                                         const Envelope& envelope);
/// Completes only if the header is that of a message of the expected size.
std::unique_ptr<Operation> receive_header(Header& header, const Envelope& envelope,
                                          std::size_t expected);

// As a header and chunks. `chunks_sent` numbers all the chunks for this peer, and is advanced.
std::unique_ptr<Operation> send_in_chunks(Channel& channel, const Span& span,
                                          const Envelope& envelope, Channel::Order* order,
                                          Index& chunks_sent);
std::unique_ptr<Operation> receive_in_chunks(Channel& channel, const Span& span,
                                             const Envelope& envelope);

}  // namespace runnel::internal
