#pragma once

#include "runnel/core/comm/transport/copier.hpp"
#include "runnel/core/comm/transport/routes.hpp"

namespace runnel::internal {

/// Where an MPI message goes to or comes from.
struct Envelope {
  MPI_Comm communicator;
  int peer;
  int tag;
};

/// What one comm lane needs to move bytes between its ranks.
///
/// A short message is one MPI message. A long one is a header, which takes its place in MPI's
/// order, and then chunks under tags of their own. The sender's header chooses how those travel, so
/// the two ends need not have the same kind of memory, or the same gaps.
class Channel {
 public:
  /// Collective.
  Channel(MPI_Comm communicator, const RuntimeOptions& options, Copier& shared_copier);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // Messages between two ranks under one envelope match in the order of these calls.
  std::unique_ptr<Operation> send(const Span& span, const Envelope& envelope);
  std::unique_ptr<Operation> receive(const Span& span, const Envelope& envelope);

  /// For the program's own messages, whose tags must not meet ours.
  Envelope envelope(int peer, int tag) const { return {for_program_, peer, tag}; }

  /// Our tags are numbers that both ends count alike, kept apart by purpose.
  enum Purpose { collective, to_receiver, to_sender, purposes };
  Envelope envelope(int peer, Purpose purpose, Index number) const;

  /// The first of that many numbers for collectives. Every rank makes the same calls.
  Index number_collectives(Index count) { return (collectives_ += count) - count; }

  /// Tells a sender that its chunk has been copied out of its window, but only at the next call of
  /// `send_receipts`. The tasks that waited for the chunk can so start first.
  void owe_receipt(const Envelope& to) { receipts_.push_back(to); }
  void send_receipts();

  bool has_ranks_of(MPI_Comm communicator) const;
  int rank() const { return rank_; }
  int ranks() const { return static_cast<int>(links_.size()); }
  const Link& link(int peer) const { return links_[peer]; }
  std::size_t longest_chunk() const { return longest_chunk_; }

  Copier& copier;
  CommStatistics statistics;

  /// Keeps a short message that waits for its copy from being overtaken by a later one.
  struct Order {
    Index made = 0;
    Index posted = 0;
  };

 private:
  bool is_short(const Span& span) const;

  MPI_Comm for_program_;
  MPI_Comm for_runtime_;
  int rank_;
  Index numbers_;  ///< How many there are for each purpose before tags repeat.
  std::size_t longest_chunk_;
  std::vector<Link> links_;
  std::vector<Order> orders_;
  std::vector<Index> chunks_sent_;
  std::vector<Envelope> receipts_;
  Index collectives_ = 0;
};

}  // namespace runnel::internal
