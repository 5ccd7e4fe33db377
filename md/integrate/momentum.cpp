#include "runnel/md/integrate/momentum.hpp"

#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/model/rotation.hpp"

namespace runnel::md::internal {
namespace {

struct Body {
  ParticleViews<Writable> atoms;
  Index count;
  VectorView<const TypeConstants> constants;
  VectorView<const DeviceBox> box;
  Memberships memberships;
  int fix;

  KOKKOS_INLINE_FUNCTION bool has(Index atom) const {
    return memberships.has(atoms.tags(atom), fix);
  }
  KOKKOS_INLINE_FUNCTION Vec3 unwrapped(Index atom) const {
    return atoms.unwrapped(atom, box(0).lengths);
  }
};

/// The columns of a body's sums. Each is weighted by mass, and taken about some origin.
enum Moment {
  total_mass,
  squared_speed,
  first_moment,
  momentum = first_moment + 3,
  spin = momentum + 3,
  second_moment = spin + 3,
  moments = second_moment + components
};

void sum_moments(DeviceContext& device, Body body, Vec3 origin, MatrixView<double> parts) {
  const auto term = KOKKOS_LAMBDA(Index atom, Index column) {
    if (!body.has(atom)) return 0.0;
    const Vec3 place = body.unwrapped(atom) - origin;
    const Vec3 velocity = load(body.atoms.velocities, atom);
    const auto c = static_cast<int>(column);
    const double value = c == total_mass      ? 1
                         : c == squared_speed ? velocity.squared()
                         : c < momentum       ? place[c - first_moment]
                         : c < spin           ? velocity[c - momentum]
                         : c < second_moment  ? place.cross(velocity)[c - spin]
                                              : component_of_square(place, c - second_moment);
    return body.constants(body.atoms.tags(atom).type).mass * value;
  };
  device.reduce_columns("sum moments", body.count, term, parts);
}

struct RigidMotion {
  Vec3 velocity;
  Vec3 centre;
  Vec3 rotation;
};

void subtract_and_scale(DeviceContext& device, Body body, RigidMotion motion, double scale) {
  device.for_each(
      "remove momentum", body.count, KOKKOS_LAMBDA(Index atom) {
        if (!body.has(atom)) return;
        const Vec3 rigid =
            motion.velocity + motion.rotation.cross(body.unwrapped(atom) - motion.centre);
        store(body.atoms.velocities, atom, (load(body.atoms.velocities, atom) - rigid) * scale);
      });
}

Vec3 vector_at(const std::vector<double>& sums, int first) {
  return {sums[first], sums[first + 1], sums[first + 2]};
}

Vec3 rotation_from(const std::vector<double>& sums) {
  return angular_velocity(vector_at(sums, second_moment), vector_at(sums, second_moment + 3),
                          vector_at(sums, spin));
}

}  // namespace

void remove_momentum(const ProcessGrid& ranks, DeviceLane& lane, const MomentumRemoval& removal,
                     int fix, const MembershipTable& memberships, const Particles& particles,
                     const Vector<TypeConstants>& constants, const Vector<DeviceBox>& box) {
  const auto body = bundle<Body>(particles.change(), particles.own, in(constants), in(box),
                                 memberships.views(), fix);
  const auto parts = ranks.runtime().matrix<double>("moments", partial_sums, moments);
  const auto sums_about = [&](Vec3 origin) {
    lane.submit("sum moments", sum_moments, body, origin, out(parts));
    return totals_of(ranks, lane, parts);
  };

  const std::vector<double> before = sums_about({});
  if (before[total_mass] == 0) return;
  const auto velocity = along_axes<Vec3>([&](int axis) {
    return removal.linear[axis] ? before[momentum + axis] / before[total_mass] : 0;
  });
  const Vec3 centre = vector_at(before, first_moment) * (1 / before[total_mass]);
  const Vec3 rotation = removal.angular ? rotation_from(sums_about(centre)) : Vec3{};
  lane.submit("remove momentum", subtract_and_scale, body, RigidMotion{velocity, centre, rotation},
              1.0);
  if (!removal.keeps_kinetic_energy) return;
  const double left = sums_about({})[squared_speed];
  lane.submit("restore energy", subtract_and_scale, body, RigidMotion{},
              left > 0 ? std::sqrt(before[squared_speed] / left) : 1.0);
}

}  // namespace runnel::md::internal
