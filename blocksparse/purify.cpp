#include "runnel/blocksparse/purify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/distribution/identity.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/matrix/measures.hpp"

namespace runnel::blocksparse {
namespace {

constexpr double finest_accuracy = 1e-14;

/// The caller's filter and kernels, for alpha A B + beta C.
MultiplyOptions product_options(MultiplyOptions options, double alpha = 1, double beta = 0) {
  options.alpha = alpha;
  options.beta = beta;
  options.op_a = options.op_b = Op::none;
  options.retain_sparsity = false;
  options.plan = nullptr;
  return options;
}

}  // namespace

Purified purify(const ProcessGrid& grid, const BlockMatrix& hamiltonian,
                const PurifyOptions& options) {
  Runtime& runtime = grid.runtime();
  const std::vector<int>& sizes = hamiltonian.row_blocking.host_sizes;
  BlockMatrix x = upper_triangle(runtime, hamiltonian);
  const BlockMatrix identity = internal::identity_like(grid, x);
  const double rows = std::max(static_cast<double>(extent_of(sizes)), 1.0);
  const double accuracy = std::max(options.multiply.filter_eps, finest_accuracy);

  // With its spectrum within [-1, 1], X + X (I - X X) / 2 takes X towards its sign. Every product
  // is symmetric, so only its upper triangle is computed.
  x = add(runtime, 1, x, -options.chemical_potential, identity);
  if (const double bound = infinity_norm(grid, x); bound > 0) x = scaled(runtime, 1 / bound, x);
  BlockMatrix whole_x = desymmetrized(grid, x);
  Purified result;
  const auto counted = [&](const MultiplyResult& product) {
    result.statistics += product.statistics;
    return product.c;
  };
  double earlier_error = std::numeric_limits<double>::infinity();
  while (result.iterations < options.most_iterations) {
    const BlockMatrix defect = counted(
        multiply(grid, whole_x, whole_x, identity, product_options(options.multiply, -1, 1)));
    x = counted(multiply(grid, whole_x, defect, x, product_options(options.multiply, 0.5, 1)));
    whole_x = {};  // Its memory serves the next.
    whole_x = desymmetrized(grid, x);
    const double error = frobenius_norm(grid, defect) / std::sqrt(rows);
    const PurifyStep step{++result.iterations, error, occupancy(grid, whole_x)};
    if (options.on_step) options.on_step(step);
    // The step squared the error of each state, and one state alone could hold all of it.
    const bool converged = error * error * std::sqrt(rows) <= accuracy;
    if (converged || !(error < earlier_error)) break;
    earlier_error = error;
  }

  // The diagonal blocks are computed whole, and so are symmetric only to within the filter.
  x = add(runtime, 0.5, x, 0.5, upper_triangle(runtime, transposed(grid, whole_x)));
  result.density = add(runtime, 0.5, identity, -0.5, x);
  if (hamiltonian.symmetry == Symmetry::none) result.density = desymmetrized(grid, result.density);
  return result;
}

bool DensityCheck::passed() const {
  const auto expected = static_cast<double>(states);
  return idempotency <= tolerance && commutator <= tolerance &&
         std::abs(trace - expected) <= std::min(tolerance * std::max(expected, 1.0), 0.25);
}

DensityCheck check_density(const ProcessGrid& grid, const BlockMatrix& hamiltonian,
                           const BlockMatrix& density, const MultiplyOptions& options,
                           std::optional<Index> states) {
  Runtime& runtime = grid.runtime();
  const double size = std::max(frobenius_norm(grid, density), 1.0);
  const auto difference = [&](const BlockMatrix& one, const BlockMatrix& other) {
    return frobenius_norm(grid, add(runtime, 1, one, -1, other)) / size;
  };
  DensityCheck check{};
  check.tolerance = 100 * options.filter_eps + 1e-10;
  const BlockMatrix whole = desymmetrized(grid, density);
  check.idempotency = difference(multiply(grid, whole, whole, product_options(options)).c, whole);

  const double bound = std::max(infinity_norm(grid, hamiltonian), finest_accuracy);
  const BlockMatrix product =
      multiply(grid, hamiltonian, whole, product_options(options, 1 / bound)).c;
  check.commutator = difference(product, transposed(grid, product));
  check.band_energy = trace(grid, product) * bound;
  check.trace = trace(grid, density);
  check.states = states.value_or(std::isfinite(check.trace) ? std::llround(check.trace) : 0);
  return check;
}

}  // namespace runnel::blocksparse
