#include "runnel/md/forces/mesh/slabs.hpp"

namespace runnel::md::internal {
namespace {

void sum_patches(DeviceContext& device, VectorView<const FixedPoint> parts,
                 VectorView<const int> slab_points, VectorView<FixedPoint> sums) {
  device.for_each(
      "sum patches", rows_of(parts),
      KOKKOS_LAMBDA(Index i) { Kokkos::atomic_add(&sums(slab_points(i)), parts(i)); });
}

void take_charges(DeviceContext& device, VectorView<FixedPoint> sums, double unit,
                  VectorView<double> slab) {
  device.for_each(
      "take charges", rows_of(slab), KOKKOS_LAMBDA(Index i) {
        slab(i) = unit * static_cast<double>(static_cast<long long>(sums(i)));
        sums(i) = 0;
      });
}

/// Where a wave of this rank's planes lies in a message, which has the planes' rows for one rank
/// after those for another.
struct ByRank {
  int waves_in_x;
  int rows;
  int planes;
  int ranks;

  KOKKOS_INLINE_FUNCTION Index place_of(Index wave) const {
    const Index y = wave / waves_in_x % rows;
    const Index plane = wave / waves_in_x / rows;
    const Index rank = ((y + 1) * ranks - 1) / rows;
    const Range share{rank * rows / ranks, (rank + 1) * rows / ranks};
    return (share.begin * planes + plane * share.size() + y - share.begin) * waves_in_x +
           wave % waves_in_x;
  }
};

void pack_planes(DeviceContext& device, ByRank order, VectorView<const Complex> planes,
                 VectorView<Complex> message) {
  device.for_each(
      "pack planes", rows_of(planes),
      KOKKOS_LAMBDA(Index i) { message(order.place_of(i)) = planes(i); });
}

void unpack_planes(DeviceContext& device, ByRank order, VectorView<const Complex> message,
                   VectorView<Complex> planes) {
  device.for_each(
      "unpack planes", rows_of(planes),
      KOKKOS_LAMBDA(Index i) { planes(i) = message(order.place_of(i)); });
}

/// Brings each point's three components together. With no `slab_points` it takes every point.
void pack_field(DeviceContext& device, VectorView<const double> slab, int plane,
                VectorView<const int> slab_points, VectorView<Vec3> parts) {
  device.for_each(
      "pack field", rows_of(parts), KOKKOS_LAMBDA(Index i) {
        const Index point = rows_of(slab_points) > 0 ? slab_points(i) : i;
        const double* x = &slab(point + 2 * (point / plane) * plane);
        parts(i) = {x[0], x[plane], x[2 * plane]};
      });
}

AllToAll reversed(const AllToAll& exchange) { return {exchange.received, exchange.sent}; }

}  // namespace

Slabs::Slabs(const ProcessGrid& ranks, DeviceLane lane, MeshLayout layout)
    : ranks_(ranks), lane_(std::move(lane)), layout_(std::move(layout)) {
  layout_.slab_points = {};
  lane_.fill(charge_patch_, 0);
  lane_.fill(charge_sums_, 0);
}

AllToAll Slabs::planes_to_lines(int fields) const {
  AllToAll exchange;
  for (int rank = 0; rank < ranks_.ranks(); ++rank) {
    exchange.sent.push_back(layout_.share_of(points_.y, rank).size() * layout_.waves_in_x *
                            planes_ * fields);
    exchange.received.push_back(layout_.share_of(points_.z, rank).size() * lines_ * fields);
  }
  return exchange;
}

void Slabs::transform_charges(double unit) {
  Ranks& all = ranks_.lanes().all;
  if (!alone_) {
    all.submit("patches to slabs", AllToAll{layout_.patch_parts, layout_.slab_parts},
               in(charge_patch_), out(charge_parts_));
    lane_.submit("sum patches", sum_patches, in(charge_parts_), in(slab_points_),
                 inout(charge_sums_));
    lane_.fill(charge_patch_, 0);
  }
  lane_.submit("take charges", take_charges, inout(charge_sums_), unit, out(charge_slab_));
  lane_.submit("FFTs of planes", planes_forward_, inout(charge_slab_), inout(charge_planes_));
  if (!alone_) {
    const Vector<Complex> message = by_rank_.slice({0, waves_in_planes_});
    lane_.submit("pack planes", pack_planes,
                 ByRank{layout_.waves_in_x, points_.y, planes_, ranks_.ranks()}, in(charge_planes_),
                 out(message));
    all.submit("planes to lines", planes_to_lines(1), in(message), out(charge_lines_));
  }
  lane_.submit("FFTs of lines", lines_forward_, inout(charge_lines_));
}

void Slabs::transform_field() {
  Ranks& all = ranks_.lanes().all;
  lane_.submit("FFTs of lines", lines_backward_, inout(field_lines_));
  if (!alone_) {
    all.submit("lines to planes", reversed(planes_to_lines(3)), in(field_lines_), out(by_rank_));
    lane_.submit("unpack planes", unpack_planes,
                 ByRank{layout_.waves_in_x, points_.y, 3 * planes_, ranks_.ranks()}, in(by_rank_),
                 out(field_planes_));
  }
  lane_.submit("FFTs of planes", planes_backward_, inout(field_planes_), inout(field_slab_));
  lane_.submit("pack field", pack_field, in(field_slab_), points_.x * points_.y, in(slab_points_),
               out(field_parts_));
  if (alone_) return;
  all.submit("slabs to patches", AllToAll{layout_.slab_parts, layout_.patch_parts},
             in(field_parts_), out(field_patch_));
}

}  // namespace runnel::md::internal
