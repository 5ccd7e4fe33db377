#include "runnel/md/output/thermo.hpp"

#include <map>
#include <numeric>

#include "runnel/support/text.hpp"

namespace runnel::md::internal {
namespace {

using Table = std::map<std::string, ThermoKeyword>;
using Now = const Readings&;

double total_energy(Now now) { return now.thermo.pair_energy() + now.thermo.kinetic_energy; }
double nothing(Now /*now*/) { return 0; }

double enthalpy(Now now) {
  return total_energy(now) +
         now.thermo.pressure() * now.system.box.volume() / now.system.units.to_pressure;
}

double density(Now now) {
  const System& system = now.system;
  double mass = 0;
  for (const int type : system.atoms.types) mass += system.masses[type];
  if (system.atoms.size() == 0 && system.types() > 0) {  // The script is only being checked.
    const double sum = std::accumulate(system.masses.begin(), system.masses.end(), 0.0);
    mass = now.atoms * sum / system.types();
  }
  return mass / system.box.volume() * system.units.to_density;
}

Table make_table() {
  using K = ThermoKeyword;
  Table table{
      {"step", {"Step", K::count, [](Now now) { return now.system.step; }}},
      {"elapsed", {"Elapsed", K::count, [](Now now) { return now.thermo.elapsed_steps; }}},
      {"atoms", {"Atoms", K::count, [](Now now) { return now.atoms; }}},
      {"dt", {"Dt", K::setting, [](Now now) { return now.system.timestep; }}},
      {"time", {"Time", K::setting, [](Now now) { return now.system.time; }}},
      {"vol", {"Volume", K::setting, [](Now now) { return now.system.box.volume(); }}},
      {"density", {"Density", K::setting, density}},
      {"cpu", {"CPU", K::measured, [](Now now) { return now.thermo.elapsed_seconds; }}},
      {"temp", {"Temp", K::measured, [](Now now) { return now.thermo.temperature; }}},
      {"press", {"Press", K::measured, [](Now now) { return now.thermo.pressure(); }}},
      {"pe", {"PotEng", K::energy, [](Now now) { return now.thermo.pair_energy(); }}},
      {"epair", {"E_pair", K::energy, [](Now now) { return now.thermo.pair_energy(); }}},
      {"evdwl", {"E_vdwl", K::energy, [](Now now) { return now.thermo.van_der_waals_energy; }}},
      {"ecoul", {"E_coul", K::energy, [](Now now) { return now.thermo.coulomb_energy; }}},
      {"ke", {"KinEng", K::energy, [](Now now) { return now.thermo.kinetic_energy; }}},
      {"etotal", {"TotEng", K::energy, total_energy}},
      {"enthalpy", {"Enthalpy", K::energy, enthalpy}}};
  for (const auto& [name, heading] : {std::pair{"emol", "E_mol"},
                                      {"ebond", "E_bond"},
                                      {"eangle", "E_angle"},
                                      {"edihed", "E_dihed"},
                                      {"eimp", "E_impro"},
                                      {"elong", "E_long"},
                                      {"etail", "E_tail"}}) {
    table[name] = {heading, K::energy, nothing};
  }
  const auto add_each = [&](std::initializer_list<const char*> headings, K::Kind kind,
                            double (*value)(Now, int)) {
    int index = 0;
    for (const char* heading : headings) {
      table[lower_case(heading)] = {heading, kind,
                                    [value, i = index++](Now now) { return value(now, i); }};
    }
  };
  add_each({"Lx", "Ly", "Lz"}, K::setting,
           [](Now now, int axis) { return now.system.box.length(axis); });
  add_each({"Xlo", "Ylo", "Zlo"}, K::setting,
           [](Now now, int axis) { return now.system.box.low[axis]; });
  add_each({"Xhi", "Yhi", "Zhi"}, K::setting,
           [](Now now, int axis) { return now.system.box.high[axis]; });
  add_each({"Pxx", "Pyy", "Pzz", "Pxy", "Pxz", "Pyz"}, K::measured,
           [](Now now, int component) { return now.thermo.pressure_tensor[component]; });
  return table;
}

}  // namespace

const ThermoKeyword& thermo_keyword(const std::string& name) {
  static const Table table = make_table();
  const auto found = table.find(name);
  if (found == table.end()) throw InputError("'" + name + "' is not supported");
  return found->second;
}

bool needs_atoms(const std::string& keyword) {
  return keyword == "density" || thermo_keyword(keyword).kind >= ThermoKeyword::measured;
}

}  // namespace runnel::md::internal
