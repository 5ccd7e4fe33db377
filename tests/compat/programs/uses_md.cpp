// What the manual of 0.1.0 names in <runnel/md.hpp>, on any number of ranks.
#include <map>
#include <runnel/md.hpp>

#include "expect.hpp"

using namespace runnel;

constexpr double distance = 1.25;
const double pair_energy = 4 * (std::pow(distance, -12) - std::pow(distance, -6));
const double pair_force = 24 * (2 * std::pow(distance, -13) - std::pow(distance, -7));

const char* const two_ions = R"(Two ions

2 atoms
1 atom types
0 12 xlo xhi
0 12 ylo yhi
0 12 zlo zhi

Masses

1 2.0

Pair Coeffs

1 1.0 1.0

Atoms

1 1 0.5 5.5 6 6
2 1 -1 6.75 6 6
)";

md::System two_atoms() {
  md::System system;
  system.units = md::Units::named("lj").value();
  system.box = md::Box{{0, 0, 0}, {12, 12, 12}};
  system.pair.style = md::PairStyle::lj_cut;
  system.pair.default_cutoff = 2.5;
  system.pair.mixing = md::Mixing::geometric;
  system.pair.shift = false;
  system.set_types(1);
  system.masses[0] = 2;
  system.pair.given[0][0] = md::LennardJones{1, 1, 2.5, 0};
  system.atoms.append(1, md::Point{5.5, 6, 6}, 0);
  system.atoms.append(2, {5.5 + distance, 6, 6}, 0, 0.0);
  system.neighbor = md::NeighborSettings{0.4, 2, 0, true};
  system.timestep = 0.001;
  return system;
}

void check_system_by_hand(const ProcessGrid& grid) {
  md::System system = two_atoms();
  EXPECT(system.types() == 1 && system.atoms.size() == 2 && system.box.volume() == 1728);
  EXPECT(system.neighbor.skin == 0.4 && system.neighbor.every == 2 && system.neighbor.delay == 0);
  EXPECT(system.neighbor.check && system.integrate && !system.thermostat);
  const md::RunResult start = md::run(grid, system, 0);
  EXPECT(near(start.last_thermo.pair_energy(), pair_energy));
  EXPECT(near(start.last_thermo.pressure_tensor[0], pair_force * distance / 1728));
  EXPECT(near(start.last_thermo.pressure(), pair_force * distance / 1728 / 3));
  EXPECT(near(start.final_state.forces.at(1)[0], pair_force));
  EXPECT(near(start.final_state.energies.at(0), pair_energy / 2));

  std::vector<Index> rows;
  std::vector<Index> snapshots;
  md::RunOptions options;
  options.on_thermo = [&](const md::Thermo& thermo) { rows.push_back(thermo.elapsed_steps); };
  options.wants_snapshot = [](Index step) { return step == 30; };
  options.on_snapshot = [&](const md::PerAtom& atoms) {
    EXPECT(atoms.forces.size() == 2);
    snapshots.push_back(system.step);
  };
  system.thermo_interval = 50;
  const md::RunResult result = md::run(grid, system, 100, options);
  EXPECT(rows == std::vector<Index>{0, 50, 100} && snapshots == std::vector<Index>{30});
  EXPECT(system.step == 100 && near(system.time, 0.1));
  EXPECT(result.loop_seconds > 0 && result.neighbor_builds == 0 && result.dangerous_builds == 0);
  const md::Thermo& end = result.last_thermo;
  EXPECT(near(end.van_der_waals_energy + end.kinetic_energy, pair_energy, 1e-6));
  EXPECT(end.temperature > 0 && near(end.temperature, 2 * end.kinetic_energy / 3));

  const md::Atoms& atoms = system.atoms;
  EXPECT(atoms.ids == std::vector<int>{1, 2} && atoms.types == std::vector<int>{0, 0});
  EXPECT(atoms.positions[0][0] > 5.5 && atoms.crossings[0] == md::Crossings{0, 0, 0});
  EXPECT(atoms.velocities[0][0] > 0 && near(atoms.velocities[0][0], -atoms.velocities[1][0]));

  md::System incomplete;
  EXPECT(throws<UsageError>([&] { md::run(grid, incomplete, 1); }));
}

void check_thermostat(const ProcessGrid& grid) {
  md::System system = two_atoms();
  system.atoms.velocities = {{0, 0.1, 0}, {0, -0.1, 0}};
  system.thermostat = md::NoseHoover{2, 3, 0.05, 2, 1, 0};
  const md::NoseHoover& chain = *system.thermostat;
  EXPECT(chain.start_temperature == 2 && chain.stop_temperature == 3 && chain.period == 0.05);
  EXPECT(chain.chain_length == 2 && chain.substeps == 1 && chain.drag == 0);
  const md::Thermo end = md::run(grid, system, 100).last_thermo;
  EXPECT(end.pair_energy() + end.kinetic_energy > pair_energy + 0.03);
}

void check_data_file(const ProcessGrid& grid) {
  md::System system;
  system.has_charges = true;
  system.pair.style = md::PairStyle::lj_cut_coul_cut;
  system.pair.default_cutoff = 2.5;
  system.pair.default_coulomb_cutoff = 3;
  md::read_data("ions.data", two_ions, system);
  EXPECT(system.atoms.charges == std::vector<double>{0.5, -1} && system.box.high[2] == 12);
  const md::Thermo thermo = md::run(grid, system, 0).last_thermo;
  EXPECT(near(thermo.van_der_waals_energy, pair_energy));
  EXPECT(near(thermo.coulomb_energy, -0.5 / distance));

  md::System other;
  EXPECT(throws<InputError>([&] { md::read_data("bad.data", "Title\n\nmany atoms\n", other); }));
}

// Every released value still has a name.
static_assert(md::PairStyle::none != md::PairStyle::lj_cut_coul_dsf);
static_assert(md::PairStyle::eam != md::PairStyle::eam_alloy);
static_assert(md::PairStyle::eam != md::PairStyle::eam_fs);
static_assert(md::Mixing::arithmetic != md::Mixing::sixthpower);

void check_script(const ProcessGrid& grid) {
  md::Script script{TextFile::from_text("ions.in", R"(atom_style charge
pair_style lj/cut 2.5
read_data ions.data
fix 1 all nve
run ${steps}
print "ran ${steps} steps"
write_data after.data
)"),
                    {{"steps", "7"}},
                    grid.ranks()};
  EXPECT(script.file.name == "ions.in" && script.variables.size() == 1);
  EXPECT(script.ranks == grid.ranks());
  script.fetch = [](const std::string&) { return std::string(two_ions); };
  const md::Demand demand = md::check_script(script);
  EXPECT(demand.atoms == 2 && demand.runs == 1);
  EXPECT(demand.written_files == std::vector<std::string>{"after.data"});

  std::string printed;
  Index steps_run = 0;
  std::map<std::string, std::string> files;
  const md::Hooks hooks{
      [&](const std::string& text) { printed += text; },
      [&](md::System& system, Index steps, const md::RunOptions& options) {
        md::run(grid, system, steps, options);
        steps_run += steps;
      },
      [&](const std::string& file, const std::function<std::string()>& text, md::Writing writing) {
        if (writing == md::Writing::replace) files[file].clear();
        EXPECT(writing == md::Writing::replace || writing == md::Writing::append);
        files[file] += text();
      }};
  EXPECT(hooks.print && hooks.run && hooks.write);
  md::run_script(script, hooks);
  EXPECT(steps_run == 7 && printed.find("ran 7 steps") != std::string::npos);
  EXPECT(files.at("after.data").find("2 atoms") != std::string::npos);

  EXPECT(throws<InputError>([] {
    md::check_script(md::Script{TextFile::from_text("bad.in", "no_such_command\n"), {}});
  }));
}

int main() try {
  const Job job(JobOptions{true, false});
  Runtime runtime;
  const ProcessGrid grid(runtime);
  check_system_by_hand(grid);
  check_thermostat(grid);
  check_data_file(grid);
  check_script(grid);
  runtime.drain();
} catch (const std::exception& error) {
  end_job(error);
}
