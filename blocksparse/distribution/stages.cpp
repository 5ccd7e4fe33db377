#include "runnel/blocksparse/distribution/stages.hpp"

#include <algorithm>

#include "runnel/blocksparse/distribution/stage_size.hpp"

namespace runnel::blocksparse::internal {
namespace {

Amount sum_over(const HostVector<Amount>& bins, Range range) {
  Amount sum;
  for (Index bin = range.begin; bin < range.end; ++bin) sum += bins(bin);
  return sum;
}

}  // namespace

Stages choose_stages(const Amounts& a, const Amounts& b, Index own_values, Index copy_bytes) {
  Index staying = 0;
  Index outgoing = 0;
  Index incoming = 0;
  for (const Amounts* side : {&a, &b}) {
    if (side->peers == 1) continue;
    const Range of_peers{0, side->received.size()};
    staying += sum_over(side->sent, of_peers.next(k_buckets)).values;
    outgoing += sum_over(side->sent, of_peers).values;
    incoming += sum_over(side->received, of_peers).values;
  }
  // A stage of its own costs a second pass over C, so it has to save a good deal of copying.
  const bool own_ks_go_first = 2 * staying >= 3 * incoming;
  const Index copied = larger(outgoing, incoming) + (own_ks_go_first ? 0 : staying);
  const Index stages = ceil_div(copied * Index{sizeof(double)},
                                bytes_per_stage(own_values * Index{sizeof(double)}, copy_bytes));
  return {1 + static_cast<int>(std::clamp<Index>(stages, 1, k_buckets)), own_ks_go_first};
}

std::vector<Shipment> shipments_of(const Amounts& amounts, Stages stages,
                                   const HostVector<Index>& starts) {
  const auto& [sent, received, peers, place] = amounts;
  std::vector<Shipment> shipments;
  Index listed = 0;
  for (int stage = 0; stage < stages.count; ++stage) {
    const auto first_bucket = [&](int of) {
      return Index{larger(of - 1, 0)} * k_buckets / (stages.count - 1);
    };
    const Range buckets{first_bucket(stage), first_bucket(stage + 1)};
    const Range own_buckets =
        !stages.own_ks_go_first ? buckets : Range{0, stage == 0 ? k_buckets : 0};
    const auto bins_of = [](Index column, Range some) {
      return Range{column * k_buckets + some.begin, column * k_buckets + some.end};
    };

    Shipment& shipment = shipments.emplace_back();
    shipment.stays = stage == 0 || peers == 1;
    for (int peer = 0; peer < peers; ++peer) {
      Amount& to_peer = shipment.sent.emplace_back();
      for (const Range bins :
           {bins_of(peer, buckets), bins_of(peers, peer == place ? own_buckets : Range{})}) {
        for (Index bin = bins.begin; bin < bins.end; ++bin) {
          starts(bin) = listed;
          listed += sent(bin).blocks;
          to_peer += sent(bin);
        }
      }
      shipment.received.push_back(peer == place ? to_peer
                                                : sum_over(received, bins_of(peer, buckets)));
    }
  }
  return shipments;
}

}  // namespace runnel::blocksparse::internal
