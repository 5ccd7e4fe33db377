// Cutting k into the stages of a distributed multiply, once the blocks have been counted.
//
// Each k falls into a bucket, and a stage is a run of buckets. A rank may take the ks whose blocks
// of A and B are both its own as a stage 0, which needs no message and no copy.
#pragma once

#include "runnel/blocksparse/distribution/shipment.hpp"
#include "runnel/support/hash.hpp"

namespace runnel::blocksparse::internal {

inline constexpr int k_buckets = 64;

/// Hashing gives every stage a share of every peer's blocks, whatever the distribution.
KOKKOS_INLINE_FUNCTION int bucket_of(int k) { return static_cast<int>(mix_bits(k) % k_buckets); }

/// One factor's blocks, counted by bucket. There is a column for each peer, and in `sent` a last
/// one for the ks that are all this rank's own.
struct Amounts {
  HostVector<Amount> sent;
  HostVector<Amount> received;
  int peers;
  int place;
};

struct Stages {
  int count;  ///< With stage 0, which may be empty.
  bool own_ks_go_first;
};

/// What this rank would choose. The ranks must agree on the count.
Stages choose_stages(const Amounts& a, const Amounts& b, Index own_values, Index copy_bytes);

/// A factor's shipment for each stage, without their blocks. It sets where each bin begins in a
/// list of them all.
std::vector<Shipment> shipments_of(const Amounts& amounts, Stages stages,
                                   const HostVector<Index>& starts);

}  // namespace runnel::blocksparse::internal
