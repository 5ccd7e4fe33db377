#include "runnel/md/domain/status.hpp"

namespace runnel::md::internal {

StatusBuffer::StatusBuffer(const ProcessGrid& ranks, DeviceLane lane, const System& system)
    : ranks_(ranks),
      lane_(std::move(lane)),
      atoms_(system.atoms),
      first_step_(system.step),
      device_(ranks.runtime().vector<KernelStatus>("status", 1)),
      host_(ranks.runtime().host_vector<KernelStatus>("status", 1)) {
  lane_.fill(device_, KernelStatus{});
}

KernelStatus StatusBuffer::read() {
  lane_.copy(device_, host_);
  ranks_.runtime().wait(host_);
  if (ranks_.ranks() == 1) require_none_lost(host_(0));
  return host_(0);
}

KernelStatus StatusBuffer::agree() {
  KernelStatus status = read();
  const std::vector<Index> worst = ranks_.reduce<Index>(
      {-static_cast<Index>(status.first_lost), status.stale_at_step, status.skips_a_brick},
      Reduction::max);
  status.first_lost = -worst[0];
  status.stale_at_step = static_cast<int>(worst[1]);
  status.skips_a_brick = static_cast<int>(worst[2]);
  require_none_lost(status);
  return status;
}

void StatusBuffer::require_none_lost(const KernelStatus& status) const {
  if (status.first_lost == KernelStatus::none) return;
  throw WrongAnswer("at step " + std::to_string(first_step_ + (status.first_lost >> 32)) +
                    ", atom " + std::to_string(atoms_.ids[status.first_lost & 0xffffffff]) +
                    " is lost: its motion is NaN, or carries it more than a box away. "
                    "Atoms may overlap, or the timestep may be too long");
}

}  // namespace runnel::md::internal
