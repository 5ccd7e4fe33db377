// Messages to and from all of a rank's peers at once.
#pragma once

#include <memory>
#include <numeric>
#include <vector>

#include "runnel/core/comm/grid_lanes.hpp"

namespace runnel::md::internal {

/// How an outbox and an inbox are divided among the peers.
class Routes {
 public:
  void add(int rank, Index sent, Index received) {
    last_ = {rank, last_.sent.next(sent), last_.received.next(received)};
    routes_->push_back(last_);
  }

  bool empty() const { return routes_->empty(); }
  Index sent() const { return last_.sent.end; }
  Index received() const { return last_.received.end; }

  /// If these routes carry counts of atoms, gives the routes for the atoms themselves.
  Routes for_atoms(const std::vector<int>& sent, const std::vector<int>& received) const {
    const auto sum = [](const std::vector<int>& counts, Range part) {
      return std::accumulate(counts.begin() + part.begin, counts.begin() + part.end, Index{0});
    };
    Routes atoms;
    for (const Route& route : *routes_)
      atoms.add(route.rank, sum(sent, route.sent), sum(received, route.received));
    return atoms;
  }

  // These are the bodies of comm tasks, for items of `width` elements each.

  template <class T>
  void receive(CommContext& comm, Message<T> inbox, Index width) const {
    for (const auto& [rank, sent, items] : *routes_) {
      if (!items.empty()) comm.receive(inbox.slice({items.begin * width, items.end * width}), rank);
    }
  }
  template <class T>
  void send(CommContext& comm, Message<const T> outbox, Index width) const {
    for (const auto& [rank, items, received] : *routes_) {
      if (!items.empty()) comm.send(outbox.slice({items.begin * width, items.end * width}), rank);
    }
  }
  template <class T>
  void operator()(CommContext& comm, Message<const T> outbox, Message<T> inbox, Index width) const {
    receive(comm, inbox, width);
    send(comm, outbox, width);
  }

  /// Exchanges counts that the host needs, and waits for them.
  std::vector<int> exchange(const ProcessGrid& ranks, const std::vector<int>& outgoing) const {
    const Range outbox{0, sent()};
    const auto both = ranks.runtime().host_vector<int>("counts", sent() + received());
    int* values = &both(0);
    std::copy(outgoing.begin(), outgoing.end(), values);
    ranks.lanes().all.submit("counts", *this, in(both.slice(outbox)),
                             out(both.slice(outbox.next(received()))), Index{1});
    ranks.runtime().wait(both);
    return {values + sent(), values + both.size()};
  }

 private:
  struct Route {
    int rank;
    Range sent;
    Range received;
  };

  /// Every message's task copies the routes, so the copies share one list.
  std::shared_ptr<std::vector<Route>> routes_ = std::make_shared<std::vector<Route>>();
  Route last_{};
};

}  // namespace runnel::md::internal
