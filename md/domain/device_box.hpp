// The box as kernels see it. It lives on the device, since a barostat changes it there.
#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

struct DeviceBox {
  Vec3 low;
  Vec3 lengths;

  static DeviceBox of(const Box& box) {
    return {to_vec3(box.low), {box.length(0), box.length(1), box.length(2)}};
  }
  Box on_host() const {
    const Vec3 high = low + lengths;
    return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
  }

  RUNNEL_FUNCTION double volume() const { return lengths.x * lengths.y * lengths.z; }
  RUNNEL_FUNCTION Vec3 centre() const { return low + lengths * 0.5; }

  /// For two atoms that are less than one and a half boxes apart.
  RUNNEL_FUNCTION Vec3 nearest_image(Vec3 apart) const {
    // Few are across a face, and this test is much cheaper than the folding.
    if (fabs(apart.x) <= lengths.x / 2 && fabs(apart.y) <= lengths.y / 2 &&
        fabs(apart.z) <= lengths.z / 2)
      return apart;
    return {folded(apart.x, lengths.x), folded(apart.y, lengths.y), folded(apart.z, lengths.z)};
  }

 private:
  static RUNNEL_FUNCTION double folded(double apart, double length) {
    return 2 * apart > length ? apart - length : 2 * apart < -length ? apart + length : apart;
  }
};

}  // namespace runnel::md::internal
