// Whether the multiply's time follows the number of rows: multiply_banded ROWS...
// It squares a periodic band of 7 blocks of 3 x 3 in each block row.
#include <fmt/core.h>

#include <iostream>

#include "runnel/blocksparse.hpp"
#include "runnel/blocksparse/benchmark/benchmark.hpp"
#include "runnel/support/hash.hpp"

using namespace runnel;
using namespace runnel::blocksparse;
using namespace runnel::blocksparse::internal;

namespace {

constexpr int block_size = 3;
constexpr int reach = 3;

HostBlockMatrix band(int rows) {
  if (rows <= 2 * reach) throw InputError("the band needs more rows than it is wide");
  const std::vector<int> sizes(rows, block_size);
  HostBlockMatrix matrix = zero_matrix(sizes, sizes);
  for (int row = 0; row < rows; ++row) {
    for (int apart = -reach; apart <= reach; ++apart)
      matrix.columns.push_back((row + rows + apart) % rows);
    std::sort(matrix.columns.begin() + matrix.row_starts[row], matrix.columns.end());
    matrix.row_starts[row + 1] = static_cast<Index>(matrix.columns.size());
  }
  matrix.values.resize(matrix.columns.size() * block_size * block_size);
  for (std::size_t v = 0; v < matrix.values.size(); ++v) matrix.values[v] = centred_noise(v);
  return matrix;
}

void time_square(const ProcessGrid& grid, int rows) {
  const BlockMatrix a = upload(grid.runtime(), band(rows));
  const std::vector<int>& sizes = a.row_blocking.host_sizes;
  const Problem problem{a, a, upload(grid.runtime(), zero_matrix(sizes, sizes)), {}};
  const Result result =
      time_multiply(grid, problem, {4}, [](const auto&) { return Status::unchecked; });
  if (vector_test(grid, problem, result.c) > 1) throw WrongAnswer("the product is wrong");
  fmt::print("{} block rows: {:.2f} ms\n", rows, 1e3 * result.best_seconds());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw InputError("usage: multiply_banded ROWS...");
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime, 1, 1);
  for (int i = 1; i < argc; ++i) time_square(grid, std::stoi(argv[i]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
