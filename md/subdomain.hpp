#pragma once

#include "runnel/md/domain/exchange/transfer.hpp"
#include "runnel/md/forces/mesh/mesh.hpp"
#include "runnel/md/molecules/locator.hpp"
#include "runnel/md/neighbors/neighbors.hpp"

namespace runnel::md::internal {

/// This rank's brick and all that depends on its cells. If the box or the atoms change so much that
/// the cells no longer suit them, the run makes a new one.
class Subdomain {
 public:
  Subdomain(const ProcessGrid& ranks, DeviceLane lane, const System& system,
            const Signatures& signatures, const Exclusions& exclusions, StatusBuffer& status,
            ListOptions lists)
      : domains(system, ranks.ranks(), ranks.rank()),
        particles(upload_atoms(ranks, lane, system, signatures, domains)),
        halo(ranks, domains),
        neighbors(ranks, lane, system, domains, exclusions, halo, status, lists),
        ranks_(ranks),
        lane_(std::move(lane)),
        system_(system) {
    if (system.mesh) mesh = MeshForces::make(ranks, system, domains);
  }

  /// Collective. Migrates and sorts the atoms in the system's box, and lists their neighbours.
  void reneighbor(ListStep step) {
    neighbors.rebuild(particles, spare_, step);
    row_map_.update(lane_, particles);
    spare_.own = 0;
    spare_.make_room(lane_, particles.all_rows().size());
    tallies_.resize(particles.own, pair_tallies);
  }

  /// Collective. Whether atoms have crowded into one brick, or into a cell that was nearly empty.
  bool is_crowded() {
    const std::vector<Index> now =
        ranks_.reduce<Index>({particles.own, neighbors.fullest_cell()}, Reduction::max);
    if (first_crowding_.empty()) first_crowding_ = now;
    constexpr Index few = 100;
    return now[0] > first_crowding_[0] * 5 / 4 + few || now[1] > first_crowding_[1] * 4 + few;
  }

  /// A drift writes the next positions, and this makes them the present ones.
  void swap_positions() { std::swap(particles.positions, spare_.positions); }

  // These have the own atoms' rows.
  Matrix<double> next_positions() const { return spare_.positions.slice(particles.own_rows()); }
  Matrix<double> forces() const { return spare_.velocities.slice(particles.own_rows()); }
  const Matrix<double>& tallies() const { return tallies_.matrix(); }

  LocatorArgument locator(const Vector<DeviceBox>& box) const {
    return row_map_.locator(particles, box);
  }

  const Decomposition domains;
  Particles particles;
  Halo halo;
  Neighbors neighbors;
  std::unique_ptr<MeshForces> mesh;

 private:
  const ProcessGrid& ranks_;
  Runtime& runtime_ = ranks_.runtime();
  DeviceLane lane_;
  const System& system_;
  /// The sort writes here. Between sorts it holds the next step's positions, and the forces.
  Particles spare_{runtime_, particles.own, system_.pair.uses_charges()};
  RowMap row_map_{runtime_, system_};
  std::vector<Index> first_crowding_;
  Workspace<double> tallies_{runtime_, "tallies"};
};

}  // namespace runnel::md::internal
