// Checks products of matrices that are stored as triangles against DBCSR's, whose performance
// driver never stores one so: [mpirun -n RANKS] symmetry_against_dbcsr
#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "benchmarks/dbcsr_matrix.hpp"
#include "benchmarks/square_case.hpp"
#include "runnel/blocksparse.hpp"

using namespace runnel;
using namespace runnel::blocksparse;
using namespace runnel::blocksparse::internal;

namespace {

struct NamedProblem {
  const char* name;
  Problem problem;
};

/// Each product truly has its C's symmetry, since the two programs compute different halves of it.
std::vector<NamedProblem> problems_on(const ProcessGrid& grid) {
  Runtime& runtime = grid.runtime();
  std::vector<int> sizes;
  for (int molecule = 0; molecule < 40; ++molecule) sizes.insert(sizes.end(), {13, 5, 5});
  const BlockMatrix g = generate_problem(grid, square_case(sizes, 0.02)).a;
  const auto with_mirror = [&](double sign, Symmetry symmetry) {
    return upper_triangle(runtime, add(runtime, 1, g, sign, transposed(grid, g)), symmetry);
  };
  const BlockMatrix s = with_mirror(1, Symmetry::symmetric);
  const BlockMatrix k = with_mirror(-1, Symmetry::antisymmetric);
  const BlockMatrix whole_k = desymmetrized(grid, k);
  const BlockMatrix kk = upper_triangle(runtime, multiply(grid, whole_k, whole_k).c);
  const auto with = [](Op op_a, Op op_b, bool retain_sparsity = false) {
    return MultiplyOptions{2, 0.5, op_a, op_b, retain_sparsity};
  };
  const MultiplyOptions plain = with(Op::none, Op::none);
  return {{"S G + G", {s, g, g, plain}},
          {"G K + G", {g, k, g, plain}},
          {"K^T S + G", {k, s, g, with(Op::transpose, Op::none)}},
          {"G G^T + S", {g, g, s, with(Op::none, Op::transpose)}},
          {"S S + S", {s, s, s, plain}},
          {"S S + S, retained", {s, s, s, with(Op::none, Op::none, true)}},
          {"K K + S", {k, k, s, plain}},
          {"K (K K) + K", {k, kk, k, plain}}};
}

/// `whole` is the same problem, on this rank alone.
bool agrees(const ProcessGrid& grid, const NamedProblem& named, const Problem& whole) {
  Runtime& runtime = grid.runtime();
  const DbcsrGrid peer_grid(grid.p(), grid.q());
  DbcsrMatrix peer(peer_grid, download(runtime, whole.c));
  peer.multiply({peer_grid, download(runtime, whole.a)}, {peer_grid, download(runtime, whole.b)},
                whole.options);
  const Checksums expected = peer.checksums();
  const Index expected_blocks = peer.blocks();

  const auto& [a, b, c, options] = named.problem;
  const BlockMatrix result = multiply(grid, a, b, c, options).c;
  const Checksums found = checksums(grid, result);
  const Index blocks = total_blocks(grid, result);
  const double apart =
      std::hypot(found.plain / expected.plain - 1, found.position / expected.position - 1);
  const bool same = blocks == expected_blocks && apart < 1e-10;
  if (grid.rank() == 0) {
    fmt::print("{:<18} {} blocks, DBCSR {}; checksums {:.0e} apart: {}\n", named.name, blocks,
               expected_blocks, apart, same ? "PASSED" : "FAILED");
  }
  return same;
}

}  // namespace

int main() try {
  const Job job;
  Runtime runtime;
  const ProcessGrid grid(runtime);
  const ProcessGrid alone(runtime, MPI_COMM_SELF);
  const std::vector<NamedProblem> problems = problems_on(grid);
  const std::vector<NamedProblem> wholes = problems_on(alone);
  int no_output = 0;
  c_dbcsr_init_lib(MPI_COMM_WORLD, &no_output);
  bool all_agree = true;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    all_agree &= agrees(grid, problems[i], wholes[i].problem);
  }
  c_dbcsr_finalize_lib();
  if (!all_agree) throw WrongAnswer("a product differs from DBCSR's");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(exit_code_of(error));
}
