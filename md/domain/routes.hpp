// Messages to and from all of a rank's peers at once.
#pragma once

#include <memory>
#include <vector>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/md/domain/decomposition.hpp"

namespace runnel::md::internal {

/// How an outbox and an inbox are divided among the peers.
class Routes {
 public:
  Routes() = default;
  Routes(const std::vector<Peer>& peers, const std::vector<Index>& sent,
         const std::vector<Index>& received) {
    auto routes = std::make_shared<std::vector<Route>>();
    for (std::size_t i = 0; i < peers.size(); ++i) {
      routes->push_back(
          {peers[i].rank, {sent_, sent_ + sent[i]}, {received_, received_ + received[i]}});
      sent_ += sent[i];
      received_ += received[i];
    }
    routes_ = routes;
  }

  Index sent() const { return sent_; }
  Index received() const { return received_; }

  /// The body of a comm task, for items of `width` elements each.
  template <class T>
  void operator()(CommContext& comm, Message<const T> outbox, Message<T> inbox, Index width) const {
    const auto widened = [&](Range items) { return Range{items.begin * width, items.end * width}; };
    for (const Route& route : *routes_) {
      if (!route.received.empty()) comm.receive(inbox.slice(widened(route.received)), route.rank);
    }
    for (const Route& route : *routes_) {
      if (!route.sent.empty()) comm.send(outbox.slice(widened(route.sent)), route.rank);
    }
  }

  /// Exchanges small numbers that the host needs, and waits.
  std::vector<int> exchange(const ProcessGrid& ranks, const std::vector<int>& outgoing) const {
    const auto both = ranks.runtime().host_vector<int>("counts", sent_ + received_);
    int* values = &both(0);
    std::copy(outgoing.begin(), outgoing.end(), values);
    ranks.lanes().all.submit("counts", *this, in(both.slice({0, sent_})),
                             out(both.slice({sent_, both.size()})), Index{1});
    ranks.runtime().wait(both);
    return {values + sent_, values + both.size()};
  }

 private:
  struct Route {
    int rank;
    Range sent;
    Range received;
  };

  std::shared_ptr<const std::vector<Route>> routes_;
  Index sent_ = 0;
  Index received_ = 0;
};

}  // namespace runnel::md::internal
