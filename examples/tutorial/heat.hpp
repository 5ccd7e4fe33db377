// Heat spreading round a ring of cells: what the steps of docs/tutorial.md share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <runnel/runnel.hpp>
#include <string>
#include <vector>

using namespace runnel;

constexpr Index ring_cells = 120'000;
constexpr int steps = 100;
constexpr double diffusion = 0.25;
// An odd number of waves fits the ring, so that two ranks start with different values.
constexpr double angle_per_cell = 2 * M_PI * 1201 / ring_cells;

inline void start_wave(DeviceContext& device, VectorView<double> heat, Index first_cell) {
  device.for_each(
      "start wave", rows_of(heat), KOKKOS_LAMBDA(Index i) {
        heat(i) = sin(angle_per_cell * static_cast<double>(first_cell + i));
      });
}

/// `from` has one more cell than `to` at each end.
inline void diffuse(DeviceContext& device, VectorView<const double> from, VectorView<double> to) {
  device.for_each(
      "diffuse", rows_of(to), KOKKOS_LAMBDA(Index i) {
        to(i) = from(i + 1) + diffusion * (from(i) - 2 * from(i + 1) + from(i + 2));
      });
}

/// A sine wave keeps its shape and fades at a known rate, so every cell can be checked.
inline void check(const std::vector<double>& heat, Index first_cell, int steps_done) {
  const double height = std::pow(1 - 2 * diffusion * (1 - std::cos(angle_per_cell)), steps_done);
  Index cell = first_cell;
  for (const double value : heat) {
    const double exact = height * std::sin(angle_per_cell * static_cast<double>(cell));
    if (!(std::abs(value - exact) < 1e-10)) {
      throw WrongAnswer("cell " + std::to_string(cell) + " is wrong");
    }
    ++cell;
  }
  std::printf("rank %d: %zu cells are right after %d steps; the wave's height is %.4f\n",
              world_rank(), heat.size(), steps_done, height);
}

inline bool has_flag(int argc, char** argv, const std::string& flag) {
  return std::find(argv + 1, argv + argc, flag) != argv + argc;
}
