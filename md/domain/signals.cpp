#include "runnel/md/domain/signals.hpp"

namespace runnel::md::internal {

SignalBox::SignalBox(const ProcessGrid& ranks, DeviceLane lane, const System& system)
    : ranks_(ranks),
      lane_(std::move(lane)),
      atoms_(system.atoms),
      first_step_(system.step),
      device_(ranks.runtime().vector<Signals>("signals", 1)),
      host_(ranks.runtime().host_vector<Signals>("signals", 1)) {
  lane_.fill(device_, Signals{});
}

Signals SignalBox::read() {
  lane_.copy(device_, host_);
  ranks_.runtime().wait(host_);
  if (ranks_.ranks() == 1) require_no_fault(host_(0));
  return host_(0);
}

Signals SignalBox::agree() {
  Signals signals = read();
  const std::vector<Index> worst = ranks_.reduce<Index>(
      {-static_cast<Index>(signals.fault), signals.stale_at_step, signals.far_traveller},
      Reduction::max);
  signals.fault = -worst[0];
  signals.stale_at_step = static_cast<int>(worst[1]);
  signals.far_traveller = static_cast<int>(worst[2]);
  require_no_fault(signals);
  return signals;
}

void SignalBox::require_no_fault(const Signals& signals) const {
  if (signals.fault == Signals::none) return;
  throw WrongAnswer("at step " + std::to_string(first_step_ + (signals.fault >> 32)) + ", atom " +
                    std::to_string(atoms_.ids[signals.fault & 0xffffffff]) +
                    " is lost: its motion is NaN, or carries it more than a box away. "
                    "Atoms may overlap, or the timestep may be too long");
}

}  // namespace runnel::md::internal
