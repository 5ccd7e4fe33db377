// The suite's MD cases. Their scripts and potential are built in, so that they need no file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "apps/md/record.hpp"
#include "apps/suite/workload.hpp"

namespace runnel::apps {
namespace {

// Velocities are not seeded by position (`loop geom`), whose last bit can depend on the compiler.
constexpr const char* lj_script = R"(
units lj
lattice fcc 0.8442
region cube block 0 ${cells} 0 ${cells} 0 ${cells}
create_box 1 cube
create_atoms 1 box
mass * 1
velocity all create 1.44 87287
pair_style lj/cut 2.5
pair_coeff * * 1 1
neigh_modify every 20 delay 0 check no
)";

constexpr const char* ions_script = R"(
units lj
atom_style charge
lattice fcc 0.8442
region cube block 0 ${cells} 0 ${cells} 0 ${cells}
region lower block INF INF INF INF INF $(v_cells/2-0.25)
region upper block INF INF INF INF $(v_cells/2-0.25) INF
create_box 2 cube
create_atoms 1 region lower
create_atoms 2 region upper
mass * 1
set type 1 charge 0.2
set type 2 charge -0.2
velocity all create 1.44 87287
pair_style lj/cut/coul/dsf 0.8 2.5
pair_coeff * * 1 1
neigh_modify every 20 delay 0 check no
)";

constexpr const char* eam_script = R"(
units metal
lattice fcc 3.615
region cube block 0 ${cells} 0 ${cells} 0 ${cells}
create_box 1 cube
create_atoms 1 box
pair_style eam/alloy
pair_coeff * * model.eam.alloy Cu
velocity all create 1600 376847
neighbor 1 bin
neigh_modify every 1 delay 5 check yes
timestep 0.005
)";

/// Writes a setfl file for a copper-like Sutton-Chen metal, tapered to zero at the cutoff.
std::string model_metal() {
  constexpr int points = 500;
  constexpr double cutoff = 4.95;
  constexpr double distance_step = cutoff / (points - 1);
  constexpr double density_step = 1;
  constexpr double energy = 0.012382;
  constexpr double lattice_constant = 3.61;
  constexpr double cohesion = 39.432;
  const auto falling = [&](double r, int power) {
    constexpr double closest = 1;
    return std::pow(lattice_constant / std::max(r, closest), power) *
           std::pow(1 - std::pow(r / cutoff, 12), 2);
  };
  std::string text = fmt::format("A model metal\n\n\n1 Cu\n{0} {1} {0} {2} {3}\n29 63.55 {4} fcc\n",
                                 points, density_step, distance_step, cutoff, lattice_constant);
  const auto tabulate = [&](double step, const std::function<double(double)>& function) {
    for (int i = 0; i < points; ++i) text += fmt::format("{}\n", function(i * step));
  };
  tabulate(density_step, [&](double density) { return -energy * cohesion * std::sqrt(density); });
  tabulate(distance_step, [&](double r) { return falling(r, 6); });
  tabulate(distance_step, [&](double r) { return r * energy * falling(r, 9); });
  return text;
}

}  // namespace

Workload md_workload(Material material, Index cells, Index steps) {
  const auto [set_up, atoms] = material == Material::lj
                                   ? std::pair(lj_script, "Lennard-Jones atoms")
                               : material == Material::ions ? std::pair(ions_script, "ions")
                                                            : std::pair(eam_script, "EAM atoms");
  const std::string text = fmt::format("{}fix motion all nve\nrun {}\n", set_up, steps);
  const md::Script script{TextFile::from_text("the suite's script", text),
                          {{"cells", std::to_string(cells)}},
                          world_size(),
                          [](const std::string& /*name*/) { return model_metal(); }};
  Workload workload;
  workload.summary = fmt::format("{} steps of {} {}", steps, 4 * cells * cells * cells, atoms);
  workload.require_room = [script](const FreeMemory& free) {
    require_memory(free, md::check_script(script));
  };
  workload.prepare = [script](const Bench& bench) -> Trial {
    return [&bench, script] {
      MdOutcome outcome;
      md::Hooks hooks;
      hooks.print = [](const std::string& /*line*/) {};
      hooks.run = [&](md::System& system, Index count, const md::RunOptions& options) {
        outcome = simulate(bench.grid, system, count, options, bench.meter);
      };
      md::run_script(script, hooks);
      return outcome.record;
    };
  };
  return workload;
}

}  // namespace runnel::apps
