// What the manual of 0.1.0 names in <runnel/blocksparse.hpp>, on any number of ranks.
#include <algorithm>
#include <runnel/blocksparse.hpp>

#include "expect.hpp"

using namespace runnel::blocksparse;
using runnel::Index;
using runnel::Op;
using runnel::ProcessGrid;

constexpr int n = 9;
const std::vector<int> sizes{2, 3, 1, 3};
const std::vector<int> corners{0, 2, 5, 6};

/// An n x n matrix, column after column.
using Full = std::vector<double>;

template <class Element>
Full full_of(Element element) {
  Full full;
  for (int item = 0; item < n * n; ++item) full.push_back(element(item % n, item / n));
  return full;
}

Full product(const Full& a, const Full& b) {
  return full_of([&](int i, int j) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[i + k * n] * b[k + j * n];
    return sum;
  });
}

Full sum(double alpha, const Full& a, double beta, const Full& b) {
  return full_of([&](int i, int j) { return alpha * a[i + j * n] + beta * b[i + j * n]; });
}

/// The blocks that are wanted and are not zero.
template <class Wanted>
HostBlockMatrix blocks_of(const Full& full, Wanted wanted) {
  HostBlockMatrix blocks{sizes, sizes, {0}, {}, {}};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      std::vector<double> block;
      for (int j = 0; j < sizes[column]; ++j) {
        for (int i = 0; i < sizes[row]; ++i) {
          block.push_back(full[corners[row] + i + (corners[column] + j) * n]);
        }
      }
      if (!wanted(row, column) || block == std::vector<double>(block.size(), 0)) continue;
      blocks.columns.push_back(column);
      blocks.values.insert(blocks.values.end(), block.begin(), block.end());
    }
    blocks.row_starts.push_back(static_cast<Index>(blocks.columns.size()));
  }
  return blocks;
}

BlockMatrix from_rank_0(const ProcessGrid& grid, const Full& full) {
  const auto blocks = blocks_of(full, [&](int, int) { return grid.rank() == 0; });
  return distributed(grid, upload(grid.runtime(), blocks));
}

bool equals(const ProcessGrid& grid, const BlockMatrix& matrix, const Full& expected) {
  const HostBlockMatrix blocks = download(grid.runtime(), gathered(grid, matrix));
  EXPECT(blocks.row_sizes == sizes && blocks.column_sizes == sizes);
  if (grid.rank() != 0) return blocks.values.empty();
  Full full(expected.size(), 0);
  auto value = blocks.values.begin();
  for (int row = 0; row < 4; ++row) {
    for (Index block = blocks.row_starts[row]; block < blocks.row_starts[row + 1]; ++block) {
      const int column = blocks.columns[block];
      for (int j = 0; j < sizes[column]; ++j) {
        for (int i = 0; i < sizes[row]; ++i) {
          full[corners[row] + i + (corners[column] + j) * n] = *value++;
        }
      }
    }
  }
  return std::equal(full.begin(), full.end(), expected.begin(),
                    [](double a, double b) { return near(a, b, 1e-9); });
}

// Its first block row has no last block, and its last block row has only a faint first block.
const Full full_a = full_of([](int i, int j) {
  if (i < 2 && j >= 6) return 0.0;
  return (i >= 6 && j < 2 ? 1e-6 : 1) * std::sin(1 + i + 3 * j);
});
const Full full_a_transposed = full_of([](int i, int j) { return full_a[j + i * n]; });
const Full identity = full_of([](int i, int j) { return i == j ? 1 : 0; });

void check_algebra(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& one) {
  runnel::Runtime& runtime = grid.runtime();
  EXPECT(equals(grid, a, full_a));
  EXPECT(equals(grid, add(runtime, 2, a, -1, one), sum(2, full_a, -1, identity)));
  EXPECT(equals(grid, scaled(runtime, 3, a), sum(3, full_a, 0, identity)));
  EXPECT(equals(grid, transposed(grid, a), full_a_transposed));
  const PinnedBlockMatrix pinned = to_host(runtime, a);
  EXPECT(equals(grid, to_device(runtime, pinned), full_a));

  const Ownership own = own_blocks(grid, sizes, sizes);
  const auto in_place = blocks_of(full_a, [&](int i, int j) { return own.holds(i, j); });
  EXPECT(download(runtime, a).columns == in_place.columns);
  EXPECT(a.blocks() == static_cast<Index>(in_place.columns.size()));
  EXPECT(equals(grid, multiply(grid, upload(runtime, in_place), one).c, full_a));

  EXPECT(near(occupancy(grid, a), 75.0 / 81));
  EXPECT(near(occupancy(grid, filtered(runtime, a, 1e-3)), 69.0 / 81));
  EXPECT(near(trace(grid, one), 9) && near(frobenius_norm(grid, one), 3));
  EXPECT(near(infinity_norm(grid, scaled(runtime, -2, one)), 2));
  std::vector<double> fourth(n, 0);
  fourth[3] = 1;
  const std::vector<double> column = times(grid, a, fourth);
  for (int i = 0; i < n; ++i) EXPECT(near(column.at(i), full_a[i + 3 * n]));
}

void check_multiplies(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& one) {
  const MultiplyOptions usual;
  EXPECT(usual.alpha == 1 && usual.beta == 0 && usual.op_a == Op::none && usual.op_b == Op::none);
  EXPECT(!usual.retain_sparsity && usual.filter_eps == 0 && usual.dense == Dense::where_it_wins);
  EXPECT(usual.matrix_instructions && usual.batch_bytes == Index{256} << 20);
  const Full square = product(full_a, full_a);
  const MultiplyResult result = multiply(grid, a, a);
  EXPECT(equals(grid, result.c, square));
  const Statistics of_identity = multiply(grid, one, one).statistics;
  EXPECT(grid.reduce(static_cast<double>(of_identity.flops), runnel::Reduction::sum) == 126);

  for (const Dense dense : {Dense::where_it_wins, Dense::never, Dense::always}) {
    const MultiplyOptions listed{2, -3,    Op::transpose, Op::none,       false,
                                 0, dense, false,         Index{1} << 20, Index{1} << 24};
    EXPECT(listed.batch_bytes == Index{1} << 20 && listed.copy_bytes == Index{1} << 24);
    EXPECT(equals(grid, multiply(grid, a, a, one, listed).c,
                  sum(2, product(full_a_transposed, full_a), -3, identity)));
  }

  MultiplyOptions options;
  options.op_b = Op::transpose;
  EXPECT(equals(grid, multiply(grid, a, a, options).c, product(full_a, full_a_transposed)));
  options = usual;
  options.filter_eps = 1e-3;
  EXPECT(near(occupancy(grid, multiply(grid, a, one, options).c), 69.0 / 81));
  options = usual;
  options.retain_sparsity = true;
  const BlockMatrix diagonal = multiply(grid, a, a, one, options).c;
  EXPECT(near(occupancy(grid, diagonal), 23.0 / 81));
  EXPECT(near(trace(grid, diagonal), trace(grid, result.c)));
}

void check_purification(const ProcessGrid& grid) {
  // Four states lie near -1, and five near 2.
  const BlockMatrix hamiltonian = from_rank_0(grid, full_of([](int i, int j) {
                                                if (i == j) return i < 4 ? -1.0 : 2.0;
                                                return 0.02 * std::cos(i + j);
                                              }));
  int steps = 0;
  const PurifyOptions options{0.5, MultiplyOptions(), 60, [&](const PurifyStep& step) {
                                EXPECT(step.iteration >= 0 && step.error >= 0);
                                EXPECT(step.occupancy > 0);
                                ++steps;
                              }};
  EXPECT(options.chemical_potential == 0.5 && options.most_iterations == 60);
  const Purified purified = purify(grid, hamiltonian, options);
  EXPECT(purified.iterations > 0 && steps > 0 && purified.statistics.multiplications > 0);

  const DensityCheck check =
      check_density(grid, hamiltonian, purified.density, options.multiply, 4);
  EXPECT(check.passed() && check.states == 4 && near(check.trace, 4, 1e-8));
  EXPECT(check.idempotency <= check.tolerance && check.commutator <= check.tolerance);
  EXPECT(near(check.band_energy, -4, 0.1));
  EXPECT(check_density(grid, hamiltonian, purified.density, {}, std::nullopt).passed());
  EXPECT(!check_density(grid, hamiltonian, purified.density, {}, 5).passed());
}

int main() try {
  const runnel::Job job(runnel::JobOptions{true, false});
  runnel::Runtime runtime;
  const ProcessGrid grid(runtime);
  const BlockMatrix a = from_rank_0(grid, full_a);
  const BlockMatrix one = from_rank_0(grid, identity);
  check_algebra(grid, a, one);
  check_multiplies(grid, a, one);
  check_purification(grid);
  runtime.drain();
} catch (const std::exception& error) {
  runnel::end_job(error);
}
