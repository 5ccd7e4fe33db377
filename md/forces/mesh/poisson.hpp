// Poisson's equation in Fourier space, with Hockney and Eastwood's optimal influence function.
#pragma once

#include "runnel/core/device/fft.hpp"
#include "runnel/md/domain/device_box.hpp"

namespace runnel::md::internal {

using runnel::internal::Complex;

/// A rank's second slab: the waves for all z, some y and half of x, with x running fastest.
struct Spectrum {
  Int3 points;
  Int3 extents;
  int first_y;
  int order;
  double splitting;
  double coulomb_constant;
  VectorView<const DeviceBox> box;
};

/// Gives each wave's potential for a unit of charge. It depends on the box.
void compute_influence(DeviceContext& device, Spectrum spectrum, VectorView<double> influence);

/// Gives the field's spectrum: for each z in turn, a plane for each of the three components.
void solve_for_field(DeviceContext& device, Spectrum spectrum, VectorView<const double> influence,
                     VectorView<const Complex> charges, VectorView<Complex> field);

/// Sums the six components of the virial, and then the energy, into the columns of `parts`.
void tally_waves(DeviceContext& device, Spectrum spectrum, VectorView<const double> influence,
                 VectorView<const Complex> charges, MatrixView<double> parts);

}  // namespace runnel::md::internal
