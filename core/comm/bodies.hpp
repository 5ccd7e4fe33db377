// Bodies for the usual comm tasks. CommContext says what each does.
#pragma once

#include "runnel/core/comm/messages.hpp"

namespace runnel {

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
    comm.send(outgoing, to);  // First, since the peer may be waiting for it already.
    comm.receive(incoming, from);
  }
};

struct AllGather {
  PartSizes counts = {};

  template <class T>
  void operator()(CommContext& comm, Message<const T> own, Message<T> all) const {
    comm.all_gather(own, all, counts);
  }
};

struct AllToAll {
  PartSizes sent = {};
  PartSizes received = {};

  template <class T>
  void operator()(CommContext& comm, Message<const T> outgoing, Message<T> incoming) const {
    comm.all_to_all(outgoing, incoming, sent, received);
  }
};

struct ReduceScatter {
  Reduction reduction;
  PartSizes counts = {};

  template <class T>
  void operator()(CommContext& comm, Message<const T> terms, Message<T> result) const {
    comm.reduce_scatter(terms, result, reduction, counts);
  }
};

}  // namespace runnel
