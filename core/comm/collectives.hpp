// Collectives, built from a channel's messages so that they take its routes. MPI's own would want
// host memory, and would sum in an order of their choosing.
#pragma once

#include "runnel/core/comm/transport/channel.hpp"

namespace runnel::internal {

/// A span for each rank.
using Parts = std::vector<Span>;

std::unique_ptr<Operation> broadcast(Channel& channel, const Span& span, int root);
std::unique_ptr<Operation> all_reduce(Channel& channel, const Span& span, Operator how);
std::unique_ptr<Operation> reduce_scatter(Channel& channel, const Parts& terms, const Span& result,
                                          Operator how);
std::unique_ptr<Operation> all_to_all(Channel& channel, const Parts& outgoing,
                                      const Parts& incoming);
/// For parts of one size. Others are an all-to-all of the same span to every rank.
std::unique_ptr<Operation> all_gather(Channel& channel, const Span& own, const Span& all);

}  // namespace runnel::internal
