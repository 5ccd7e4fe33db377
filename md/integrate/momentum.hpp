#pragma once

#include "runnel/md/domain/device_box.hpp"
#include "runnel/md/integrate/memberships.hpp"

namespace runnel::md::internal {

/// Collective, and waits. `fix` is the removal's number among the memberships.
void remove_momentum(const ProcessGrid& ranks, DeviceLane& lane, const MomentumRemoval& removal,
                     int fix, const MembershipTable& memberships, const Particles& particles,
                     const Vector<TypeConstants>& constants, const Vector<DeviceBox>& box);

}  // namespace runnel::md::internal
