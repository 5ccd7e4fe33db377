// What the body of a comm task can post.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "runnel/core/reduction.hpp"
#include "runnel/support/error.hpp"
#include "runnel/support/index.hpp"

namespace runnel {

/// A declared region as a comm task receives it: contiguous, column after column. The body hands
/// it to the context and does not look inside, since the lane decides which memory it lies in.
template <class T>
struct Message {
  T* data;
  Index size;

  std::size_t bytes() const { return size * sizeof(T); }

  Message slice(Range part) const {
    if (part.begin < 0 || part.end < part.begin || part.end > size) {
      throw UsageError("a slice reaches outside its message");
    }
    return {data + part.begin, part.size()};
  }
};

struct CommStatistics {
  Index messages = 0;  ///< Sends, and collectives that this rank took part in.
  Index bytes = 0;
  double seconds_in_flight = 0;  ///< With at least one task posted and unfinished.
  /// Entry i counts the messages of more than 2^(i - 1) and at most 2^i bytes.
  std::array<Index, 48> by_size{};

  CommStatistics& operator+=(const CommStatistics& other);
  CommStatistics since(const CommStatistics& earlier) const;
};

namespace internal {

class CommQueue;

void check_mpi(int status, const char* action);

struct Requests {
  std::vector<MPI_Request> handles;
  std::vector<int> bytes_expected;  ///< Of each receive; negative for other requests.
};

template <class T>
MPI_Datatype mpi_type() {
  if constexpr (std::is_same_v<T, double>) {
    return MPI_DOUBLE;
  } else if constexpr (std::is_same_v<T, float>) {
    return MPI_FLOAT;
  } else {
    static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "reductions take reals, and integers of 32 or 64 bits");
    if (std::is_signed_v<T>) return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
    return sizeof(T) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
  }
}

}  // namespace internal

/// Each call posts and returns. The task has finished when all that it posted is complete.
class CommContext {
 public:
  int rank() const { return rank_; }
  int ranks() const { return ranks_; }

  /// Messages between two ranks with one tag match in order, and must have equal sizes.
  template <class T>
  void send(Message<T> message, int peer, int tag = 0) {
    post_send(message.data, message.bytes(), peer, tag);
  }

  template <class T>
  void receive(Message<T> message, int peer, int tag = 0) {
    post_receive(message.data, message.bytes(), peer, tag);
  }

  /// The root may declare its region `in`, and the others theirs `out`.
  template <class T>
  void broadcast(Message<T> message, int root) {
    if (std::is_const_v<T> && root != rank_)
      throw UsageError("a broadcast writes all but the root's region");
    post_broadcast(const_cast<std::remove_const_t<T>*>(message.data), message.bytes(), root);
  }

  template <class T>
  void all_reduce(Message<T> message, Reduction reduction) {
    post_all_reduce(message.data, message.bytes(), sizeof(T), internal::mpi_type<T>(), reduction);
  }

 private:
  friend class internal::CommQueue;

  CommContext(MPI_Comm communicator, std::size_t chunk_bytes);

  void post_send(const void* data, std::size_t bytes, int peer, int tag);
  void post_receive(void* data, std::size_t bytes, int peer, int tag);
  void post_broadcast(void* data, std::size_t bytes, int root);
  void post_all_reduce(void* data, std::size_t bytes, std::size_t element_bytes, MPI_Datatype type,
                       Reduction reduction);
  template <class Post>
  void in_chunks(std::size_t bytes, Post post);
  void require_rank(int rank) const;
  void count(std::size_t bytes);

  MPI_Comm communicator_;
  std::size_t chunk_bytes_;
  int rank_ = 0;
  int ranks_ = 1;
  internal::Requests* requests_ = nullptr;
  CommStatistics statistics_;
};

// Bodies for the usual comm tasks.

struct Broadcast {
  int root;

  template <class T>
  void operator()(CommContext& comm, Message<T> message) const {
    comm.broadcast(message, root);
  }
};

struct AllReduce {
  Reduction reduction;

  template <class T>
  void operator()(CommContext& comm, Message<T> message) const {
    comm.all_reduce(message, reduction);
  }
};

struct Send {
  int to;

  template <class T>
  void operator()(CommContext& comm, Message<const T> message) const {
    comm.send(message, to);
  }
};

struct Receive {
  int from;

  template <class T>
  void operator()(CommContext& comm, Message<T> message) const {
    comm.receive(message, from);
  }
};

/// Sends the first region to one rank while receiving the second from another.
struct Exchange {
  int to;
  int from;

  template <class T>
  void operator()(CommContext& comm, Message<const T> outgoing, Message<T> incoming) const {
    comm.receive(incoming, from);
    comm.send(outgoing, to);
  }
};

}  // namespace runnel
