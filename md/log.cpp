#include "md/log.hpp"

#include <fmt/core.h>

namespace runnel::md {
namespace {

std::string performance_line(const System& system, Index steps, const RunResult& result) {
  constexpr double seconds_per_day = 86400;
  const double steps_per_second = static_cast<double>(steps) / result.loop_seconds;
  const double time_per_day = steps_per_second * system.timestep * seconds_per_day;
  const double nanoseconds = time_per_day * system.units.nanoseconds;
  const std::string pace = system.units.reduced() ? fmt::format("{:.3f} tau/day", time_per_day)
                                                  : fmt::format("{:.3f} ns/day, {:.3f} hours/ns",
                                                                nanoseconds, 24 / nanoseconds);
  return fmt::format("Performance: {}, {:.3f} timesteps/s, {:.3f} Matom-step/s\n\n", pace,
                     steps_per_second, rate_of(system, steps, result));
}

}  // namespace

std::string thermo_header() {
  return "   Step          Temp          E_pair         E_mol          TotEng         Press     ";
}

Thermo as_printed(const System& system, Thermo thermo) {
  const double divisor = system.units.reduced() ? static_cast<double>(system.atoms.size()) : 1;
  thermo.pair_energy /= divisor;
  thermo.kinetic_energy /= divisor;
  return thermo;
}

std::string thermo_row(const System& system, const Thermo& thermo) {
  const Thermo shown = as_printed(system, thermo);
  std::string row = fmt::format("{:>10} ", shown.step);
  for (const double value : {shown.temperature, shown.pair_energy, 0.0,
                             shown.pair_energy + shown.kinetic_energy, shown.pressure}) {
    row += fmt::format(" {:< 14.8g}", value);
  }
  return row;
}

std::string run_summary(const System& system, Index steps, const RunResult& result) {
  return fmt::format("Loop time of {:.6g} on 1 procs for {} steps with {} atoms\n\n",
                     result.loop_seconds, steps, system.atoms.size()) +
         (steps > 0 ? performance_line(system, steps, result) : "") +
         fmt::format("Neighbor list builds = {}\n", result.neighbor_builds) +
         (system.neighbor.check ? fmt::format("Dangerous builds = {}", result.dangerous_builds)
                                : "Dangerous builds not checked");
}

std::string wall_time_line(double seconds) {
  const auto whole = static_cast<Index>(seconds);
  return fmt::format("Total wall time: {}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

double rate_of(const System& system, Index steps, const RunResult& result) {
  return static_cast<double>(steps * system.atoms.size()) / result.loop_seconds * 1e-6;
}

}  // namespace runnel::md
