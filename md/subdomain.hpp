#pragma once

#include "runnel/md/domain/locator.hpp"
#include "runnel/md/domain/transfer.hpp"
#include "runnel/md/forces/mesh/mesh.hpp"
#include "runnel/md/neighbors/neighbors.hpp"

namespace runnel::md::internal {

/// This rank's brick and all that depends on its cells. If a barostat changes the box so much that
/// the cells no longer suit it, the run makes a new one.
class Subdomain {
 public:
  Subdomain(const ProcessGrid& ranks, DeviceLane lane, const System& system,
            const Exclusions& exclusions, StatusBuffer& status, std::size_t shared_bytes_cap)
      : domains(system, ranks.ranks(), ranks.rank()),
        particles(upload_atoms(ranks.runtime(), lane, system, domains)),
        halo(ranks, domains),
        neighbors(ranks, lane, system, domains, exclusions, halo, status, shared_bytes_cap),
        runtime_(ranks.runtime()),
        lane_(std::move(lane)),
        system_(system) {
    if (system.mesh) mesh.emplace(ranks, system, domains);
  }

  /// Collective. Migrates and sorts the atoms in the system's box, and lists their neighbours.
  void reneighbor(int step) {
    neighbors.rebuild(particles, spare_, step);
    row_map_.update(lane_, particles);
    spare_.own = 0;
    spare_.make_room(lane_, particles.all_rows().size());
    tallies_.resize(particles.own, pair_tallies);
    const Range checked{0, system_.neighbor.check ? particles.own : 0};
    lane_.copy(particles.positions.slice(checked), listed_positions_.resize(checked.size(), 3));
  }

  /// A drift writes the next positions, and this makes them the present ones.
  void swap_positions() { std::swap(particles.positions, spare_.positions); }

  // These have the own atoms' rows.
  Matrix<double> next_positions() const { return spare_.positions.slice(particles.own_rows()); }
  Matrix<double> forces() const { return spare_.velocities.slice(particles.own_rows()); }
  const Matrix<double>& tallies() const { return tallies_.matrix(); }
  const Matrix<double>& listed_positions() const { return listed_positions_.matrix(); }

  LocatorArgument locator(const Vector<DeviceBox>& box) const {
    return row_map_.locator(particles, box);
  }

  const Decomposition domains;
  Particles particles;
  Halo halo;
  Neighbors neighbors;
  std::optional<MeshForces> mesh;

 private:
  Runtime& runtime_;
  DeviceLane lane_;
  const System& system_;
  /// The sort writes here. Between sorts it holds the next step's positions, and the forces.
  Particles spare_{runtime_, particles.own, system_.pair.uses_charges()};
  RowMap row_map_{runtime_, lane_, system_.has_molecules() ? system_.atoms.size() : 0};
  Workspace<double> listed_positions_{runtime_, "listed positions"};
  Workspace<double> tallies_{runtime_, "tallies"};
};

}  // namespace runnel::md::internal
