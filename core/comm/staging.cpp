#include "runnel/core/comm/staging.hpp"

#include <algorithm>

#include "runnel/core/engine/engine.hpp"

namespace runnel::internal {
namespace {

constexpr std::size_t smallest_stand_in = 4096;
constexpr std::size_t large_stand_in = std::size_t{16} << 20;

}  // namespace

Staging::Staging(std::shared_ptr<Engine> engine, std::string lane_name)
    : engine_(std::move(engine)), lane_name_(std::move(lane_name)) {}

Region Staging::stage(const Region& region, Mode mode, std::vector<Staged>& staged) {
  Region stand_in = next_stand_in(region.bytes(), staged);
  if (mode != Mode::out) copy_lane(outgoing_, " out").copy_bytes("stage", region, stand_in);
  staged.push_back({region, stand_in, mode});
  return stand_in;
}

void Staging::unstage(const std::vector<Staged>& staged) {
  for (const auto& [original, stand_in, mode] : staged) {
    if (mode != Mode::in) copy_lane(incoming_, " in").copy_bytes("unstage", stand_in, original);
  }
}

Region Staging::next_stand_in(std::size_t bytes, const std::vector<Staged>& taken) {
  std::size_t capacity = smallest_stand_in;
  while (capacity < bytes) capacity *= 2;
  // Pinning is slow, so large messages that shrink keep to the memory they have.
  const auto existing = stand_ins_.lower_bound(capacity);
  if (capacity >= large_stand_in / 16 && existing != stand_ins_.end()) capacity = existing->first;
  std::deque<Region>& ring = stand_ins_[capacity];
  const std::size_t stand_ins_of_a_size = capacity < large_stand_in ? 4 : 2;

  const auto reusable = [&](const Region& oldest) {
    const auto same = [&](const Staged& other) { return other.stand_in.storage == oldest.storage; };
    return std::none_of(taken.begin(), taken.end(), same) &&
           (ring.size() >= stand_ins_of_a_size || oldest.storage->uses.all_finished());
  };
  if (!ring.empty() && reusable(ring.front())) {
    std::rotate(ring.begin(), ring.begin() + 1, ring.end());
  } else {
    ring.push_back(engine_->allocate(
        {lane_name_ + " staging", Memory::host, 1, static_cast<Index>(capacity), 1}));
  }
  return ring.back().part({0, static_cast<Index>(bytes)}, {0, 1});
}

DeviceHandle& Staging::copy_lane(std::optional<DeviceHandle>& lane, const char* suffix) {
  if (!lane) {
    lane.emplace(engine_, engine_->device_queue(lane_name_ + suffix, Priority::high));
  }
  return *lane;
}

}  // namespace runnel::internal
