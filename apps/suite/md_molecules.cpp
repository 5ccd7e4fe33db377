#include "apps/suite/md_molecules.hpp"

#include "runnel/md/output/data_writer.hpp"
#include "runnel/support/hash.hpp"

namespace runnel::apps {
namespace {

using md::TermKind;
using md::Vec3;

md::System empty_cube(double side, const std::vector<double>& masses, int kinds_of_terms) {
  md::System system;
  system.box.high = {side, side, side};
  system.set_types(static_cast<int>(masses.size()));
  system.masses = masses;
  system.kinds_of_terms = kinds_of_terms;
  return system;
}

int add_atom(md::System& system, int molecule, Vec3 place, int type, double charge = 0) {
  system.atoms.append(system.atoms.next_id(), {place.x, place.y, place.z}, type, charge);
  system.topology.molecules.push_back(molecule + 1);
  return static_cast<int>(system.atoms.size() - 1);
}

Vec3 centre_of(md::Int3 site, double spacing) {
  return Vec3{site.x + 0.5, site.y + 0.5, site.z + 0.5} * spacing;
}

Vec3 unit(Vec3 vector) { return vector * (1 / vector.length()); }

}  // namespace

std::string water_cell() {
  constexpr md::Int3 sites{6, 6, 6};
  constexpr double spacing = 3.104;
  constexpr double hydrogen_charge = 0.4238;
  md::System system = empty_cube(sites.x * spacing, {15.9994, 1.008}, 4);
  system.has_charges = true;
  system.topology[TermKind::bond].coefficients.resize(1);
  system.topology[TermKind::angle].coefficients.resize(1);
  std::uint64_t key = 0;
  const auto random = [&] {
    return md::along_axes<Vec3>([&](int) { return centred_noise(key++); });
  };
  for (int molecule = 0; molecule < sites.volume(); ++molecule) {
    const Vec3 centre = centre_of(sites.place_of(molecule), spacing);
    const Vec3 bisector = unit(random());
    const Vec3 across = unit(bisector.cross(random()));
    const int oxygen = add_atom(system, molecule, centre, 0, -2 * hydrogen_charge);
    for (const double side : {-1, 1}) {
      // Bonds of unit length at the tetrahedral angle.
      const Vec3 bond = (bisector + across * (side * M_SQRT2)) * (1 / std::sqrt(3.0));
      const int hydrogen = add_atom(system, molecule, centre + bond, 1, hydrogen_charge);
      system.topology[TermKind::bond].list.push_back({0, {oxygen, hydrogen}});
    }
    system.topology[TermKind::angle].list.push_back({0, {oxygen + 1, oxygen, oxygen + 2}});
  }
  return md::data_file_text(system, md::Coefficients::none);
}

std::string polymer_cell() {
  constexpr md::Int3 sites{10, 10, 10};
  constexpr double spacing = 1.056;
  md::System system = empty_cube(sites.x * spacing, {1}, 1);
  system.topology[TermKind::bond].coefficients.resize(1);
  for (int bead = 0; bead < sites.volume(); ++bead) {
    md::Int3 site = sites.place_of(bead);
    if (site.y % 2 == 1) site.x = sites.x - 1 - site.x;
    add_atom(system, site.z, centre_of(site, spacing), 0);
    if (site.x + site.y > 0) system.topology[TermKind::bond].list.push_back({0, {bead - 1, bead}});
  }
  return md::data_file_text(system, md::Coefficients::none);
}

}  // namespace runnel::apps
