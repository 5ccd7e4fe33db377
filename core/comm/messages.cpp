#include "runnel/core/comm/messages.hpp"

#include <fmt/core.h>

#include <numeric>

#include "runnel/core/comm/collectives.hpp"

namespace runnel {
namespace {

void add_times(CommStatistics& total, int factor, const CommStatistics& other) {
  for (const auto count : internal::counts_in_statistics) total.*count += factor * other.*count;
  total.seconds_in_flight += factor * other.seconds_in_flight;
  for (std::size_t bin = 0; bin < total.by_size.size(); ++bin) {
    total.by_size[bin] += factor * other.by_size[bin];
  }
}

void require_own_part(const internal::Span& given, const internal::Span& counted) {
  if (given.bytes == counted.bytes) return;
  throw UsageError(fmt::format("this rank's part has {} bytes, where the counts give it {}",
                               given.bytes, counted.bytes));
}

}  // namespace

const char* name_of(Route route) {
  constexpr std::array names{"host memory", "peer copy", "GPU-aware MPI", "staged"};
  return names.at(static_cast<int>(route));
}

CommStatistics& CommStatistics::operator+=(const CommStatistics& other) {
  add_times(*this, 1, other);
  return *this;
}

CommStatistics CommStatistics::since(const CommStatistics& earlier) const {
  CommStatistics part = *this;
  add_times(part, -1, earlier);
  return part;
}

int CommContext::rank() const { return channel_->rank(); }
int CommContext::ranks() const { return channel_->ranks(); }

void CommContext::require_rank(int rank) const {
  if (rank >= 0 && rank < ranks()) return;
  throw UsageError(fmt::format("there is no rank {} among the lane's {}", rank, ranks()));
}

void CommContext::count(std::size_t bytes) {
  CommStatistics& statistics = channel_->statistics;
  ++statistics.messages;
  statistics.bytes += static_cast<Index>(bytes);
  std::size_t bin = 0;
  while (std::size_t{1} << bin < bytes) ++bin;
  ++statistics.by_size.at(bin);
}

internal::Parts CommContext::cut(const Span& span, const PartSizes& counts,
                                 std::size_t element_bytes) const {
  const auto size = static_cast<Index>(span.bytes / element_bytes);
  const PartSizes sizes = counts.empty() ? PartSizes(ranks(), size / ranks()) : counts;
  if (static_cast<int>(sizes.size()) != ranks() ||
      *std::min_element(sizes.begin(), sizes.end()) < 0 ||
      std::accumulate(sizes.begin(), sizes.end(), Index{0}) != size) {
    throw UsageError(fmt::format("{} elements do not divide among {} ranks {}", size, ranks(),
                                 counts.empty() ? "equally" : "as the counts say"));
  }
  internal::Parts parts;
  std::size_t offset = 0;
  for (const Index elements : sizes) {
    parts.push_back(span.part(offset, elements * element_bytes));
    offset += parts.back().bytes;
  }
  return parts;
}

void CommContext::post_send(const Span& span, int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  require_rank(peer);
  count(span.bytes);
  posted_->add(channel_->send(span, channel_->envelope(peer, tag)));
}

void CommContext::post_receive(const Span& span, int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  require_rank(peer);
  posted_->add(channel_->receive(span, channel_->envelope(peer, tag)));
}

void CommContext::post_broadcast(const Span& span, int root) {
  require_rank(root);
  count(span.bytes);
  posted_->add(internal::broadcast(*channel_, span, root));
}

void CommContext::post_all_reduce(const Span& span, internal::Operator how) {
  count(span.bytes);
  posted_->add(internal::all_reduce(*channel_, span, how));
}

void CommContext::post_all_gather(const Span& own, const Span& all, const PartSizes& counts,
                                  std::size_t element_bytes) {
  const internal::Parts parts = cut(all, counts, element_bytes);
  require_own_part(own, parts[rank()]);
  count(own.bytes);
  posted_->add(counts.empty()
                   ? internal::all_gather(*channel_, own, all)
                   : internal::all_to_all(*channel_, internal::Parts(ranks(), own), parts));
}

void CommContext::post_all_to_all(const Span& outgoing, const Span& incoming, const PartSizes& sent,
                                  const PartSizes& received, std::size_t element_bytes) {
  const internal::Parts from = cut(outgoing, sent, element_bytes);
  const internal::Parts to = cut(incoming, received, element_bytes);
  require_own_part(from[rank()], to[rank()]);
  count(outgoing.bytes);
  posted_->add(internal::all_to_all(*channel_, from, to));
}

void CommContext::post_reduce_scatter(const Span& terms, const Span& result,
                                      const PartSizes& counts, internal::Operator how) {
  const internal::Parts parts = cut(terms, counts, how.element_bytes);
  require_own_part(result, parts[rank()]);
  count(terms.bytes);
  posted_->add(internal::reduce_scatter(*channel_, parts, result, how));
}

}  // namespace runnel
