// Block norms, and the two filters that use them: on products, and on a result's blocks.
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/symbolic/factors.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

/// Calls `store(block, the sum of its squares)`.
template <class Store>
void sum_squares(DeviceContext& device, Structure matrix, VectorView<const double> values,
                 const Store& store) {
  const Index blocks = rows_of(matrix.columns);
  const int vector_length =
      smaller(1 << log_threads_per_block(blocks, rows_of(values)), +team_group_size);
  const int per_team = build::has_gpu ? threads_per_row / vector_length : 1;
  Kokkos::parallel_for(
      "block norms", device.teams(ceil_div<Index>(blocks, per_team), per_team, vector_length),
      KOKKOS_LAMBDA(const Team& team) {
        const Index block = Index{team.league_rank()} * per_team + team.team_rank();
        const bool exists = block < blocks;
        const double* own = values.data() + (exists ? matrix.offsets(block) : 0);
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, exists ? matrix.volume_of(block) : 0),
            [&](int value, double& sum) { sum += own[value] * own[value]; }, total);
        if (exists) Kokkos::single(Kokkos::PerThread(team), [&] { store(block, total); });
      });
}

/// Stores the norms of a factor, and those of alpha times it. Either list may be empty.
struct StoreSquaredNorms {
  VectorView<float> plain;
  double alpha;
  VectorView<float> scaled;

  KOKKOS_INLINE_FUNCTION void operator()(Index block, double squares) const {
    if (rows_of(plain) > 0) plain(block) = static_cast<float>(squares);
    if (rows_of(scaled) > 0) scaled(block) = static_cast<float>(alpha * alpha * squares);
  }
};

struct KeepFromNorm {
  double eps;
  VectorView<std::uint8_t> keep;

  KOKKOS_INLINE_FUNCTION void operator()(Index block, double squares) const {
    keep(block) = sqrt(squares) < eps ? 0 : 1;  // A NaN stays, for the checks to see.
  }
};

void count_row_blocks(DeviceContext& device, VectorView<const Index> row_starts,
                      VectorView<Index> counts) {
  device.for_each(
      "blocks in rows", rows_of(counts),
      KOKKOS_LAMBDA(Index row) { counts(row) = row_starts(row + 1) - row_starts(row); });
}

void divide_threshold(DeviceContext& device, float eps, VectorView<const Index> counts,
                      VectorView<float> thresholds) {
  device.for_each(
      "row thresholds", rows_of(counts), KOKKOS_LAMBDA(Index row) {
        const float share = eps / static_cast<float>(larger<Index>(counts(row), 1));
        thresholds(row) = share * share;
      });
}

}  // namespace

Vector<float> internal::row_thresholds(const ProcessGrid& grid, const Vector<Index>& row_starts,
                                       double eps) {
  Runtime& runtime = grid.runtime();
  auto thresholds = runtime.vector<float>("row thresholds", row_starts.size() - 1);
  auto lane = index_lane(runtime);
  const auto counts = runtime.vector<Index>("blocks in rows", thresholds.size());
  lane.submit("blocks in rows", count_row_blocks, in(row_starts), out(counts));
  if (grid.q() > 1) {  // They are few, and a sum on the device would take several more steps.
    const auto on_host = runtime.host_vector<Index>("blocks in rows", counts.size());
    lane.copy(counts, on_host);
    grid.lanes().row.all_reduce("blocks in rows", on_host);
    lane.copy(on_host, counts);
  }
  lane.submit("row thresholds", divide_threshold, static_cast<float>(eps), in(counts),
              out(thresholds));
  return thresholds;
}

std::pair<Vector<float>, Vector<float>> internal::squared_norms(Runtime& runtime,
                                                                const BlockMatrix& a,
                                                                const BlockMatrix& b,
                                                                double alpha) {
  const auto of_a = runtime.vector<float>("block norms", a.blocks());
  const auto of_b = runtime.vector<float>("block norms", b.blocks());
  const auto measure = [&](const BlockMatrix& matrix, const Vector<float>& plain,
                           const Vector<float>& scaled) {
    index_lane(runtime).submit("block norms", sum_squares<StoreSquaredNorms>, structure_of(matrix),
                               in(matrix.values),
                               bundle<StoreSquaredNorms>(out(plain), alpha, out(scaled)));
  };
  if (same_buffer(a.values, b.values) && same_buffer(a.offsets, b.offsets)) {
    measure(a, of_a, of_b);
  } else {
    measure(a, of_a, of_b.slice({}));
    measure(b, of_a.slice({}), of_b);
  }
  return {of_a, of_b};
}

BlockMatrix filtered(Runtime& runtime, const BlockMatrix& matrix, double eps) {
  const auto keep = runtime.vector<std::uint8_t>("kept blocks", matrix.blocks());
  index_lane(runtime).submit("block norms", sum_squares<KeepFromNorm>, structure_of(matrix),
                             in(matrix.values), bundle<KeepFromNorm>(eps, out(keep)));
  return kept_blocks(runtime, matrix, keep);
}

}  // namespace runnel::blocksparse
