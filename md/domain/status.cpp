#include "runnel/md/domain/status.hpp"

#include <algorithm>

namespace runnel::md::internal {

StatusBuffer::StatusBuffer(const ProcessGrid& ranks, DeviceLane lane, const System& system)
    : ranks_(ranks), lane_(std::move(lane)), system_(system), first_step_(system.step) {
  lane_.upload(std::vector<KernelStatus>(1), device_);
  lane_.upload(std::vector<FirstReport>(fault_kinds), faults_);
}

KernelStatus StatusBuffer::read() {
  lane_.copy(device_, host_);
  ranks_.runtime().wait(host_);
  if (ranks_.ranks() == 1) require_none_lost(host_(0).lost);
  return host_(0);
}

KernelStatus StatusBuffer::agree() {
  const KernelStatus own = read();
  const std::vector<Index> worst = ranks_.reduce<Index>(
      {-static_cast<Index>(own.lost.step_and_culprit), own.stale_at_step, own.skips_a_brick},
      Reduction::max);
  require_none_lost({static_cast<FirstReport::Bits>(-worst[0])});
  return {{}, static_cast<int>(worst[1]), static_cast<int>(worst[2]), own.sizes};
}

void StatusBuffer::require_none_lost(FirstReport lost) {
  if (lost.step_and_culprit == FirstReport::none) return;
  std::vector<Index> reports;
  for (const FirstReport fault : lane_.download(faults_))
    reports.push_back(static_cast<Index>(fault.step_and_culprit));
  reports = ranks_.reduce(reports, Reduction::min);

  std::string problem = "atom " + std::to_string(system_.atoms.ids[lost.culprit()]) +
                        " is lost: its motion is NaN, or carries it more than a box away. "
                        "Atoms may overlap, or the timestep may be too long";
  // Going down leaves the first kind, which may have caused the later ones of its step.
  for (int kind = fault_kinds - 1; kind >= 0; --kind) {
    const FirstReport fault{static_cast<FirstReport::Bits>(reports[kind])};
    if (fault.step() <= lost.step())
      problem = describe(system_, static_cast<Fault>(kind), fault.culprit());
  }
  throw WrongAnswer("at step " + std::to_string(first_step_ + lost.step()) + ", " + problem);
}

}  // namespace runnel::md::internal
