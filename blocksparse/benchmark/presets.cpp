#include "runnel/blocksparse/benchmark/presets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "runnel/blocksparse/distribution/ownership.hpp"
#include "runnel/support/hash.hpp"

namespace runnel::blocksparse::internal {
namespace {

// Lengths are in angstroms.
constexpr double spacing = 3.104;
constexpr double molecule_jitter = 0.6;
constexpr double site_jitter = 0.55;
constexpr double decay = 1.7;
constexpr double cutoff = 8.1;  ///< Beyond it, a block's norm falls below the usual filter.
constexpr double strongest_coupling = 0.2;

const std::map<std::string, std::vector<int>>& molecules_by_name() {
  static const std::map<std::string, std::vector<int>> molecules{
      {"water23", {23}}, {"water13", {13, 5, 5}}, {"mixed", {1, 4, 8, 16}}};
  return molecules;
}

using Point = std::array<double, 3>;

/// Molecules near the points of a cubic lattice, with a site for each block.
class Box {
 public:
  explicit Box(const Preset& preset)
      : molecules_(preset.molecules),
        sites_(static_cast<Index>(preset.block_sizes_of_molecule.size())) {
    while (side_ * side_ * side_ < molecules_) ++side_;
    for (Index block = 0; block < molecules_ * sites_; ++block) {
      const Index molecule = block / sites_;
      Point& point = points_.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        point[axis] =
            spacing * static_cast<double>(cell_of(molecule)[axis]) +
            2 * molecule_jitter * centred_noise(molecule * 6 + axis) +
            (block % sites_ > 0 ? 2 * site_jitter * centred_noise(block * 6 + 3 + axis) : 0);
      }
    }
  }

  double distance(Index block, Index other) const {
    const double length = spacing * static_cast<double>(side_);
    double squares = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double apart = std::abs(points_[block][axis] - points_[other][axis]);
      squares += std::pow(std::min(apart, std::abs(length - apart)), 2);
    }
    return std::sqrt(squares);
  }

  /// The blocks within the cutoff, ascending.
  std::vector<int> neighbours(Index block) const {
    constexpr auto reach =
        static_cast<Index>((cutoff + 2 * (molecule_jitter + site_jitter)) / spacing);
    const Index across = std::min(2 * reach + 1, side_);
    const auto cell = cell_of(block / sites_);
    const auto near = [&](int axis, Index step) {
      return (cell[axis] + step + reach * (side_ - 1)) % side_;
    };
    std::vector<int> found;
    for (Index step = 0; step < across * across * across; ++step) {
      const Index molecule =
          near(0, step % across) +
          side_ * (near(1, step / across % across) + side_ * near(2, step / across / across));
      if (molecule >= molecules_) continue;
      for (Index other = molecule * sites_; other < (molecule + 1) * sites_; ++other) {
        if (distance(block, other) < cutoff) found.push_back(static_cast<int>(other));
      }
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  /// Cuts the box across that axis into slabs of equally many molecules, and gives each block's.
  std::vector<int> slabs(int axis, int count) const {
    std::vector<Index> first_in_layer(side_ + 1);
    for (Index molecule = 0; molecule < molecules_; ++molecule)
      ++first_in_layer[cell_of(molecule)[axis] + 1];
    std::partial_sum(first_in_layer.begin(), first_in_layer.end(), first_in_layer.begin());
    std::vector<int> slab_of;
    for (Index molecule = 0; molecule < molecules_; ++molecule) {
      const Index place = first_in_layer[cell_of(molecule)[axis]]++;
      slab_of.insert(slab_of.end(), sites_, static_cast<int>(place * count / molecules_));
    }
    return slab_of;
  }

 private:
  std::array<Index, 3> cell_of(Index molecule) const {
    return {molecule % side_, molecule / side_ % side_, molecule / side_ / side_};
  }

  Index molecules_;
  Index sites_;
  Index side_ = 1;
  std::vector<Point> points_;
};

/// The uncoupled energy of one of a molecule's functions.
double level(Index function, Index functions) {
  if (function < Preset::occupied_levels_per_molecule)
    return -0.5 - 0.1 * static_cast<double>(function);
  return 0.5 + 0.5 * static_cast<double>(function) / static_cast<double>(functions);
}

double molecules_within(double radius, const Preset& preset) {
  return std::min(4 * M_PI / 3 * std::pow(radius / spacing, 3),
                  static_cast<double>(preset.molecules));
}

}  // namespace

std::vector<int> Preset::block_sizes() const {
  std::vector<int> sizes;
  for (Index molecule = 0; molecule < molecules; ++molecule) {
    sizes.insert(sizes.end(), block_sizes_of_molecule.begin(), block_sizes_of_molecule.end());
  }
  return sizes;
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const auto& molecule : molecules_by_name()) names.push_back(molecule.first);
  return names;
}

Preset find_preset(const std::string& name, Index molecules) {
  const auto found = molecules_by_name().find(name);
  if (found == molecules_by_name().end()) throw InputError("there is no preset '" + name + "'");
  if (molecules < 1 || molecules > Preset::most_molecules) {
    throw InputError("a box has from 1 to " + std::to_string(Preset::most_molecules) +
                     " molecules");
  }
  return {found->second, molecules};
}

HostBlockMatrix hamiltonian_part(const ProcessGrid& grid, const Preset& preset) {
  const Box box(preset);
  const std::vector<int> sizes = preset.block_sizes();
  // Blocks join neighbours, so with rows and columns cut across two axes, each rank has a column of
  // the box. Across one axis, only the ranks on the grid's diagonal would have work.
  Distribution distribution;
  if (preset.is_spatial && grid.ranks() > 1)
    distribution = {box.slabs(2, grid.p()), box.slabs(1, grid.q())};
  const Ownership own = own_blocks(grid, sizes, sizes, distribution);
  HostBlockMatrix matrix = zero_matrix(sizes, sizes, Symmetry::none, distribution);
  Index values = 0;
  for (Index row = 0; row < static_cast<Index>(sizes.size()); ++row) {
    for (const int column : own.rows[row] != 0 ? box.neighbours(row) : std::vector<int>()) {
      if (!own.holds(row, column)) continue;
      matrix.columns.push_back(column);
      values += Index{sizes[row]} * sizes[column];
    }
    matrix.row_starts[row + 1] = static_cast<Index>(matrix.columns.size());
  }

  matrix.values.resize(values);
  const std::vector<Index> corners = corners_of(sizes);
  const Index functions = extent_of(preset.block_sizes_of_molecule);
  for_each_block(matrix, [&](int row, int column, double* value) {
    const double coupling =
        std::min(std::exp(-decay * box.distance(row, column)), strongest_coupling);
    const double range = 2 * coupling / std::sqrt(sizes[row] * sizes[column]);
    for (Index j = corners[column]; j < corners[column + 1]; ++j) {
      for (Index i = corners[row]; i < corners[row + 1]; ++i) {
        *value++ = i == j ? level(i % functions, functions)
                          : range * centred_noise(std::min(i, j) << 32 | std::max(i, j));
      }
    }
  });
  return matrix;
}

Footprint footprint_of(const Preset& preset, double filter_eps) {
  const auto molecules = static_cast<double>(preset.molecules);
  const auto sites = static_cast<double>(preset.block_sizes_of_molecule.size());
  const auto functions = static_cast<double>(extent_of(preset.block_sizes_of_molecule));
  const auto bytes_within = [&](double radius) {
    return molecules * molecules_within(radius, preset) *
           matrix_bytes(sites * sites, functions * functions);
  };
  // Two blocks' product passes the filter if their distances add up to less than the reach.
  const double blocks_in_row = sites * molecules_within(cutoff, preset);
  const double reach =
      std::clamp(std::log(blocks_in_row / 3 / filter_eps) / decay, cutoff, 2 * cutoff);
  const double filtered_copy =
      filter_eps > 0 ? bytes_within(reach - std::log(blocks_in_row) / decay / 2) : 0;
  return {bytes_within(cutoff),
          0,
          0,
          bytes_within(reach) + filtered_copy,
          molecules * sites * blocks_in_row * blocks_in_row,
          2 * molecules * sites * blocks_in_row,
          3 * molecules * sites,
          true,
          preset.is_spatial};
}

}  // namespace runnel::blocksparse::internal
