#include "runnel/blocksparse/benchmark/presets.hpp"
#include "tests/blocksparse/oracle.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): LAPACK's name.
extern "C" void dsyev_(const char*, const char*, const int*, double*, const int*, double*, double*,
                       const int*, int*, std::size_t, std::size_t);

namespace runnel::test {
namespace {

/// From LAPACK's eigenvectors.
Values projector_below_zero(Values matrix, int n) {
  Values levels(n);
  const int room = 64 * n;
  Values work(room);
  int status = 0;
  dsyev_("V", "L", &n, matrix.data(), &n, levels.data(), work.data(), &room, &status, 1, 1);
  EXPECT_EQ(status, 0);
  Values projector(matrix.size());
  for (int state = 0; state < n && levels[state] < 0; ++state) {
    for (int v = 0; v < n * n; ++v)
      projector[v] += matrix[v % n + state * n] * matrix[v / n + state * n];
  }
  return projector;
}

class PurifyOnRanks : public testing::Test {
 protected:
  BlockMatrix hamiltonian(const char* preset) {
    return upload(runtime, hamiltonian_part(grid, find_preset(preset, molecules)));
  }
  Values whole(const BlockMatrix& matrix) {
    return dense_copy(download(runtime, gathered(grid, matrix)));
  }

  static constexpr Index molecules = 7;
  Runtime runtime{shuffled(3)};
  ProcessGrid grid{runtime};
};

TEST_F(PurifyOnRanks, GivesLapacksProjector) {
  for (const auto& [preset, eps] :
       {std::pair{"water23", 0.0}, {"water13", 1e-6}, {"mixed", 1e-9}}) {
    SCOPED_TRACE(preset);
    const BlockMatrix h = hamiltonian(preset);
    PurifyOptions options;
    options.multiply.filter_eps = eps;
    const BlockMatrix density = purify(grid, h, options).density;
    EXPECT_TRUE(check_density(grid, h, density, options.multiply, 4 * molecules).passed());

    const Values dense_h = whole(h);
    const Values found = whole(density);
    if (grid.rank() != 0) continue;
    const auto n = static_cast<int>(extent_of(h.row_blocking.host_sizes));
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(10 * eps + 1e-12),
                                          projector_below_zero(dense_h, n)));
  }
}

TEST_F(PurifyOnRanks, CheckRefusesWhatIsNotTheDensity) {
  const BlockMatrix h = hamiltonian("water23");
  PurifyOptions options;
  const BlockMatrix density = purify(grid, h, options).density;
  EXPECT_FALSE(check_density(grid, h, density, {}, 4 * molecules + 1).passed());

  options.most_iterations = 3;
  EXPECT_FALSE(check_density(grid, h, purify(grid, h, options).density, {}, std::nullopt).passed());

  Random random(1);
  const std::vector<int>& sizes = h.row_blocking.host_sizes;
  const BlockMatrix noise = random_blocks(random, sizes, sizes, 1).on(grid);
  const BlockMatrix other = add(runtime, 1, noise, 1, transposed(grid, noise));
  EXPECT_FALSE(check_density(grid, other, density, {}, 4 * molecules).passed());
}

}  // namespace
}  // namespace runnel::test
