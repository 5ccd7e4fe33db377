// Which fixes act on which atoms.
#pragma once

#include <algorithm>

#include "runnel/backends/bits.hpp"
#include "runnel/md/integrate/verlet.hpp"

namespace runnel::md::internal {

/// The fixes are numbered: the integrators, then the baths, then the removals of momentum.
struct Memberships {
  VectorView<const std::uint32_t> bits;  ///< By atom. It is empty if every fix has every atom.
  int integrators;

  KOKKOS_INLINE_FUNCTION bool has(int id, int fix) const {
    return rows_of(bits) == 0 || (bits(id) >> fix & 1) != 0;
  }

  /// Gives `integrators` for an atom that stays where it is.
  KOKKOS_INLINE_FUNCTION int integrator_of(int id) const {
    if (rows_of(bits) == 0) return 0;
    return bits(id) == 0 ? integrators : smaller(backend::lowest_bit(bits(id)), integrators);
  }

  /// Takes an atom's whole force, as far through the step as the Verlet says.
  KOKKOS_INLINE_FUNCTION void integrate(const Verlet& verlet, Index atom, Vec3 position,
                                        Vec3 force) const {
    const Tag tag = verlet.tags(atom);
    if (integrator_of(tag.id) < integrators)
      return verlet.take_force(atom, tag.type, position, force);
    verlet.hold(atom, position, force);
  }
};

/// The system's integrators, or the one that its `integrate` and `thermostat` describe.
inline std::vector<Integrator> integrators_of(const System& system) {
  if (!system.integrators.empty() || !system.integrate) return system.integrators;
  return {Integrator{{}, system.thermostat}};
}

class MembershipTable {
 public:
  MembershipTable(Runtime& runtime, DeviceLane& lane, const System& system) {
    std::vector<Group> groups;
    for (const Integrator& fix : integrators_of(system)) groups.push_back(fix.group);
    first_bath_ = static_cast<int>(groups.size());
    for (const Langevin& fix : system.baths) groups.push_back(fix.group);
    first_removal_ = static_cast<int>(groups.size());
    for (const MomentumRemoval& fix : system.momentum_removals) groups.push_back(fix.group);

    const bool are_whole = std::none_of(
        groups.begin(), groups.end(), [](const Group& group) { return group.members.has_value(); });
    std::vector<std::uint32_t> bits(are_whole ? 0 : system.atoms.size());
    for (std::size_t atom = 0; atom < bits.size(); ++atom) {
      for (std::size_t fix = 0; fix < groups.size(); ++fix)
        bits[atom] |= (groups[fix].contains(static_cast<Index>(atom)) ? 1U : 0U) << fix;
    }
    bits_ = runtime.vector_from("memberships", bits, lane);
  }

  bool has_groups() const { return bits_.size() > 0; }
  int first_bath() const { return first_bath_; }
  int first_removal() const { return first_removal_; }
  auto views() const { return bundle<Memberships>(in(bits_), first_bath_); }

 private:
  Vector<std::uint32_t> bits_;
  int first_bath_ = 0;
  int first_removal_ = 0;
};

}  // namespace runnel::md::internal
