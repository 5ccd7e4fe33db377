// What the body of a comm task can post.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "runnel/core/comm/route.hpp"
#include "runnel/core/comm/transport/span.hpp"
#include "runnel/core/reduction.hpp"
#include "runnel/support/error.hpp"
#include "runnel/support/index.hpp"

namespace runnel {

/// A declared region as a comm task receives it: its elements, column after column. The body hands
/// it to the context. It may read through `data` only if the region is in host memory, with no
/// gaps.
template <class T>
struct Message {
  T* data;
  Index size;
  internal::Layout layout = {};

  std::size_t bytes() const { return size * sizeof(T); }

  Message slice(Range part) const {
    if (part.begin < 0 || part.end < part.begin || part.end > size) {
      throw UsageError("a slice reaches outside its message");
    }
    const internal::Span span = this->span().part(part.begin * sizeof(T), part.size() * sizeof(T));
    return {reinterpret_cast<T*>(span.data), part.size(), span.layout};
  }

  internal::Span span() const {
    return {reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data)), bytes(),
            layout};
  }
};

/// The elements for or from each rank, in the order of the ranks. None stands for equal parts.
using PartSizes = std::vector<Index>;

struct CommStatistics {
  Index messages = 0;  ///< Sends, and collectives that this rank took part in.
  Index bytes = 0;
  double seconds_in_flight = 0;  ///< With at least one task posted and unfinished.
  /// Entry i counts the messages of more than 2^(i - 1) and at most 2^i bytes.
  std::array<Index, 48> by_size{};
  // What really travelled, with collectives taken apart into their messages.
  Index bytes_sent = 0;
  Index bytes_received = 0;
  Index bytes_by_peer_copy = 0;  ///< Of those sent.
  Index bytes_staged = 0;        ///< Of both, copied between the device and pinned memory.

  CommStatistics& operator+=(const CommStatistics& other);
  CommStatistics since(const CommStatistics& earlier) const;
};

namespace internal {

/// The members that add up over lanes and ranks, but for the bins.
inline constexpr std::array counts_in_statistics{
    &CommStatistics::messages,           &CommStatistics::bytes,
    &CommStatistics::bytes_sent,         &CommStatistics::bytes_received,
    &CommStatistics::bytes_by_peer_copy, &CommStatistics::bytes_staged};

class Channel;
class CommQueue;
class Operations;

enum class Number { real, signed_integer, unsigned_integer };

/// A reduction, and the type of its elements.
struct Operator {
  Reduction reduction;
  Number number;
  std::size_t element_bytes;
};

template <class T>
Operator operator_on(Reduction reduction) {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "reductions take reals, and integers of 32 or 64 bits");
  const Number integer = std::is_signed_v<T> ? Number::signed_integer : Number::unsigned_integer;
  return {reduction, std::is_floating_point_v<T> ? Number::real : integer, sizeof(T)};
}

}  // namespace internal

/// Each call posts and returns. The task has finished when all that it posted is complete.
class CommContext {
 public:
  int rank() const;
  int ranks() const;

  /// Messages between two ranks with one tag match in order, and must have equal sizes.
  template <class T>
  void send(Message<T> message, int peer, int tag = 0) {
    post_send(message.span(), peer, tag);
  }

  template <class T>
  void receive(Message<T> message, int peer, int tag = 0) {
    static_assert(!std::is_const_v<T>, "a receive writes its region");
    post_receive(message.span(), peer, tag);
  }

  /// The root may declare its region `in`, and the others theirs `out`.
  template <class T>
  void broadcast(Message<T> message, int root) {
    if (std::is_const_v<T> && root != rank())
      throw UsageError("a broadcast writes all but the root's region");
    post_broadcast(message.span(), root);
  }

  /// Reductions take the ranks' terms in the order of the ranks, where the result lies.
  template <class T>
  void all_reduce(Message<T> message, Reduction reduction) {
    static_assert(!std::is_const_v<T>, "a reduction writes its region");
    post_all_reduce(message.span(), internal::operator_on<T>(reduction));
  }

  /// `all` gets every rank's `own`, which may be this rank's part of it already.
  template <class Own, class T>
  void all_gather(Message<Own> own, Message<T> all, const PartSizes& counts = {}) {
    static_assert(std::is_same_v<std::remove_const_t<Own>, T>, "a message converts nothing");
    post_all_gather(own.span(), all.span(), counts, sizeof(T));
  }

  /// Part r of `outgoing` goes to rank r, and part r of `incoming` comes from it.
  template <class Sent, class T>
  void all_to_all(Message<Sent> outgoing, Message<T> incoming, const PartSizes& sent = {},
                  const PartSizes& received = {}) {
    static_assert(std::is_same_v<std::remove_const_t<Sent>, T>, "a message converts nothing");
    post_all_to_all(outgoing.span(), incoming.span(), sent, received, sizeof(T));
  }

  /// Rank r's `result` is the reduction of part r of every rank's `terms`.
  template <class Term, class T>
  void reduce_scatter(Message<Term> terms, Message<T> result, Reduction reduction,
                      const PartSizes& counts = {}) {
    static_assert(std::is_same_v<std::remove_const_t<Term>, T>, "a message converts nothing");
    post_reduce_scatter(terms.span(), result.span(), counts, internal::operator_on<T>(reduction));
  }

 private:
  friend class internal::CommQueue;
  using Span = internal::Span;

  explicit CommContext(internal::Channel& channel) : channel_(&channel) {}

  void post_send(const Span& span, int peer, int tag);
  void post_receive(const Span& span, int peer, int tag);
  void post_broadcast(const Span& span, int root);
  void post_all_reduce(const Span& span, internal::Operator how);
  void post_all_gather(const Span& own, const Span& all, const PartSizes& counts,
                       std::size_t element_bytes);
  void post_all_to_all(const Span& outgoing, const Span& incoming, const PartSizes& sent,
                       const PartSizes& received, std::size_t element_bytes);
  void post_reduce_scatter(const Span& terms, const Span& result, const PartSizes& counts,
                           internal::Operator how);
  std::vector<Span> cut(const Span& span, const PartSizes& counts, std::size_t element_bytes) const;
  void require_rank(int rank) const;
  void count(std::size_t bytes);

  internal::Channel* channel_;
  internal::Operations* posted_ = nullptr;
};

}  // namespace runnel
