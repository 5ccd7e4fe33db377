// Between an integrator's settings and its state on the device.
#pragma once

#include "runnel/md/integrate/extended_system.hpp"

namespace runnel::md::internal {

Ensemble starting_ensemble(const System& system, const Integrator& fix);
/// In its first run, the barostat takes its reference box and temperature from the system.
Piston starting_piston(const System& system, Integrator& fix, int ensemble);
void save_rates(const Ensemble& ensemble, const Piston& piston, Integrator& fix);

}  // namespace runnel::md::internal
