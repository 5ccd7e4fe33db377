#include "runnel/md/forces/mesh/splines.hpp"

#include "runnel/md/forces/b_spline.hpp"

namespace runnel::md::internal {
namespace {

/// An atom's points along one axis, as places in the patch.
template <int Order, class Real>
struct Stencil {
  int points[Order];
  Real fraction;
  Real weights[Order];
  bool is_inside = true;

  KOKKOS_INLINE_FUNCTION Stencil(const MeshAtoms& atoms, Index atom, int axis,
                                 const Stretch& stretch) {
    const DeviceBox& box = atoms.box(0);
    const double boxes = (atoms.positions(atom, axis) - box.low[axis]) / box.lengths[axis];
    // A lost atom has been reported, and must only be kept within the arrays.
    const double start = (fabs(boxes) < 1e3 ? boxes : 0) * stretch.points + (1 - Order / 2.0);
    fraction = static_cast<Real>(start - floor(start));
    b_spline(Order, fraction, weights);
    int point = static_cast<int>(floor(start)) % stretch.points;
    if (point < 0) point += stretch.points;
    RUNNEL_UNROLL
    for (int k = 0; k < Order; ++k) {
      points[k] = stretch.local_of(point);
      is_inside = is_inside && points[k] != Stretch::outside;
      if (++point == stretch.points) point = 0;
    }
  }
};

template <int Order, class Real>
struct Stencils {
  Stencil<Order, Real> x;
  Stencil<Order, Real> y;
  Stencil<Order, Real> z;

  KOKKOS_INLINE_FUNCTION Stencils(const MeshAtoms& atoms, Index atom)
      : x(atoms, atom, 0, atoms.patch.x),
        y(atoms, atom, 1, atoms.patch.y),
        z(atoms, atom, 2, atoms.patch.z) {}

  KOKKOS_INLINE_FUNCTION bool are_inside() const {
    return x.is_inside && y.is_inside && z.is_inside;
  }
};

/// On a GPU an atom has a thread for each of its points in x, so that their sums coalesce.
template <int Order, class Real>
struct Spreading {
  static constexpr int threads_per_atom = build::has_gpu ? Order : 1;

  MeshAtoms atoms;
  double scale;
  VectorView<FixedPoint> patch;
  bool has_one_thread;
  Index threads;

  KOKKOS_INLINE_FUNCTION void operator()(Index thread) const {
    for (; thread < rows_of(atoms.positions) * threads_per_atom; thread += threads) spread(thread);
  }

  KOKKOS_INLINE_FUNCTION void spread(Index thread) const {
    const Index atom = thread / threads_per_atom;
    const auto charge = static_cast<Real>(scale * atoms.charges(atom));
    if (charge == 0) return;
    Stencils<Order, Real> stencils(atoms, atom);
    if (!stencils.are_inside()) return;
    RUNNEL_UNROLL
    for (int k = 1; k < threads_per_atom; ++k) {
      if (k != thread % threads_per_atom) continue;
      stencils.x.points[0] = stencils.x.points[k];
      stencils.x.weights[0] = stencils.x.weights[k];
    }
    const Int3 extents = atoms.patch.extents();
    RUNNEL_UNROLL
    for (int z = 0; z < Order; ++z) {
      RUNNEL_UNROLL
      for (int y = 0; y < Order; ++y) {
        FixedPoint* line =
            &patch(extents.index_of({0, stencils.y.points[y], stencils.z.points[z]}));
        const Real share = charge * stencils.z.weights[z] * stencils.y.weights[y];
        for (int x = 0; x < Order / threads_per_atom; ++x)
          add(line[stencils.x.points[x]], share * stencils.x.weights[x]);
      }
    }
  }

  KOKKOS_INLINE_FUNCTION void add(FixedPoint& sum, Real value) const {
    const auto bits = static_cast<FixedPoint>(static_cast<long long>(value));
    if (!build::has_gpu && has_one_thread) {
      sum += bits;
    } else {
      Kokkos::atomic_add(&sum, bits);
    }
  }
};

template <int Order, class Real, MeshMethod Method>
struct Gathering {
  MeshAtoms atoms;
  VectorView<const Real> field;
  MatrixView<double> forces;
  VectorView<FaultReport> fault;
  int step;

  KOKKOS_INLINE_FUNCTION void operator()(Index atom) const {
    const Stencils<Order, Real> stencils(atoms, atom);
    if (!stencils.are_inside()) {
      fault(0).report(step, atoms.tags(atom));
      return store(forces, atom, {NAN, NAN, NAN});
    }
    if constexpr (Method == MeshMethod::pppm) {
      store(forces, atom, mean_field(stencils) * atoms.charges(atom));
    } else {
      store(forces, atom, potentials_slope(stencils) * -atoms.charges(atom));
    }
  }

  KOKKOS_INLINE_FUNCTION Index start_of_line(const Stencils<Order, Real>& stencils, int y,
                                             int z) const {
    return atoms.patch.extents().index_of({0, stencils.y.points[y], stencils.z.points[z]});
  }

  KOKKOS_INLINE_FUNCTION Vec3 mean_field(const Stencils<Order, Real>& stencils) const {
    Triple<Real> sum{};
    RUNNEL_UNROLL
    for (int z = 0; z < Order; ++z) {
      RUNNEL_UNROLL
      for (int y = 0; y < Order; ++y) {
        const auto* line =
            reinterpret_cast<const Triple<Real>*>(field.data()) + start_of_line(stencils, y, z);
        Triple<Real> along_x{};
        RUNNEL_UNROLL
        for (int x = 0; x < Order; ++x)
          along_x = along_x + line[stencils.x.points[x]] * stencils.x.weights[x];
        sum = sum + along_x * (stencils.z.weights[z] * stencils.y.weights[y]);
      }
    }
    return triple_cast<double>(sum);
  }

  KOKKOS_INLINE_FUNCTION Vec3 potentials_slope(const Stencils<Order, Real>& stencils) const {
    Real slopes[3][Order];
    b_spline_slopes(Order, stencils.x.fraction, slopes[0]);
    b_spline_slopes(Order, stencils.y.fraction, slopes[1]);
    b_spline_slopes(Order, stencils.z.fraction, slopes[2]);
    Triple<Real> sum{};
    RUNNEL_UNROLL
    for (int z = 0; z < Order; ++z) {
      Triple<Real> in_plane{};
      RUNNEL_UNROLL
      for (int y = 0; y < Order; ++y) {
        const Real* line = &field(start_of_line(stencils, y, z));
        Real value = 0;
        Real slope = 0;
        RUNNEL_UNROLL
        for (int x = 0; x < Order; ++x) {
          value += line[stencils.x.points[x]] * stencils.x.weights[x];
          slope += line[stencils.x.points[x]] * slopes[0][x];
        }
        const Real weight = stencils.y.weights[y];
        in_plane = in_plane + Triple<Real>{slope * weight, value * slopes[1][y], value * weight};
      }
      const Real weight = stencils.z.weights[z];
      sum = sum + in_plane.times_each({weight, weight, slopes[2][z]});
    }
    const Patch& patch = atoms.patch;
    const Vec3 box = atoms.box(0).lengths;
    return triple_cast<double>(sum).times_each(
        {patch.x.points / box.x, patch.y.points / box.y, patch.z.points / box.z});
  }
};

/// Calls `visit` with the order as a constant, so that a stencil stays in registers.
template <int Order, int Highest, class Visit>
void with_order(int order, const Visit& visit) {
  if (order == Order) return visit(std::integral_constant<int, Order>());
  if constexpr (Order < Highest) with_order<Order + 1, Highest>(order, visit);
}

}  // namespace

template <class Real>
void spread_charges(DeviceContext& device, MeshAtoms atoms, double scale,
                    VectorView<FixedPoint> patch) {
  with_order<lowest_mesh_order, highest_smooth_order>(atoms.order, [&](auto order) {
    using Kernel = Spreading<decltype(order)::value, Real>;
    Index threads = rows_of(atoms.positions) * Kernel::threads_per_atom;
    // A few threads keep the cache's atomic units busy, and leave the card to the pairs meanwhile.
    if (build::has_gpu) threads = smaller(threads, Index{128} * device.limits().multiprocessors);
    device.for_each("spread charges", threads,
                    Kernel{atoms, scale, patch, device.space().concurrency() == 1, threads});
  });
}

template <class Real>
void gather_forces(DeviceContext& device, MeshAtoms atoms, VectorView<const Real> field,
                   MatrixView<double> forces, VectorView<FaultReport> fault, int step) {
  if (atoms.method == MeshMethod::pppm) {
    return with_order<lowest_mesh_order, highest_mesh_order>(atoms.order, [&](auto order) {
      using Kernel = Gathering<decltype(order)::value, Real, MeshMethod::pppm>;
      device.for_each("gather forces", rows_of(forces), Kernel{atoms, field, forces, fault, step});
    });
  }
  with_order<lowest_smooth_order, highest_smooth_order>(atoms.order, [&](auto order) {
    using Kernel = Gathering<decltype(order)::value, Real, MeshMethod::smooth_pme>;
    device.for_each("gather forces", rows_of(forces), Kernel{atoms, field, forces, fault, step});
  });
}

template void spread_charges<double>(DeviceContext&, MeshAtoms, double, VectorView<FixedPoint>);
template void spread_charges<float>(DeviceContext&, MeshAtoms, double, VectorView<FixedPoint>);
template void gather_forces(DeviceContext&, MeshAtoms, VectorView<const double>, MatrixView<double>,
                            VectorView<FaultReport>, int);
template void gather_forces(DeviceContext&, MeshAtoms, VectorView<const float>, MatrixView<double>,
                            VectorView<FaultReport>, int);

}  // namespace runnel::md::internal
