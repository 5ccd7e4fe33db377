// The two ends of a message.
#pragma once

#include "runnel/core/comm/transport/channel.hpp"

namespace runnel::internal {

/// Throws UsageError unless the two ends of a message agree.
void require_expected_size(int sender, std::size_t sent, std::size_t expected);

// As one MPI message, through scratch memory if MPI cannot take the span where it is. `order` may
// be null.
std::unique_ptr<Operation> send_whole(Channel& channel, const Span& span, const Envelope& envelope,
                                      Channel::Order* order);
std::unique_ptr<Operation> receive_whole(Channel& channel, const Span& span,
                                         const Envelope& envelope);

// As a header and chunks. `chunks_sent` numbers all the chunks for this peer, and is advanced.
std::unique_ptr<Operation> send_in_chunks(Channel& channel, const Span& span,
                                          const Envelope& envelope, Channel::Order* order,
                                          Index& chunks_sent);
std::unique_ptr<Operation> receive_in_chunks(Channel& channel, const Span& span,
                                             const Envelope& envelope);

}  // namespace runnel::internal
