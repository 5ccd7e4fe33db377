#include "hpl/process_grid.hpp"

#include "hpl/grid_lanes.hpp"

namespace runnel::hpl {

void require_ranks(Index p, Index q, int ranks) {
  if (p * q <= ranks) return;
  throw EnvironmentError("the grid " + std::to_string(p) + " x " + std::to_string(q) + " needs " +
                         std::to_string(p * q) + " ranks, and there " +
                         (ranks == 1 ? "is 1" : "are " + std::to_string(ranks)));
}

ProcessGrid::ProcessGrid(Runtime& runtime, int p, int q, Mapping mapping, MPI_Comm communicator)
    : runtime_(&runtime), p_(p), q_(q) {
  if (p < 1 || q < 1) throw UsageError("a grid needs at least one row and one column");
  const auto [rank, ranks] = place_in(communicator);
  require_ranks(p, q, ranks);
  const bool included = rank < p * q;
  row_ = mapping == Mapping::row_major ? rank / q : rank % p;
  column_ = mapping == Mapping::row_major ? rank % q : rank / p;

  const auto among = [&](const char* name, int size, int group, int place) {
    if (size == 1) return Ranks();
    const auto lane = runtime.split_comm_lane(name, communicator, included ? group : -1, place);
    return lane ? Ranks(*lane) : Ranks();
  };
  GridLanes lanes{among("grid", p * q, 0, rank_at(row_, column_)), among("row", q, row_, column_),
                  among("column", p, column_, row_), among("column swaps", p, column_, row_),
                  runtime.host_vector<double>("scalar", 1)};
  if (included) lanes_ = std::make_shared<GridLanes>(std::move(lanes));
}

GridLanes& ProcessGrid::lanes() const {
  if (!lanes_) throw UsageError("this rank lies outside the grid");
  return *lanes_;
}

double ProcessGrid::reduce(double value, Reduction reduction) const {
  const HostVector<double>& scalar = lanes().scalar;
  scalar(0) = value;
  lanes().all.reduce("reduce", scalar, reduction);
  runtime_->wait(scalar);
  return scalar(0);
}

}  // namespace runnel::hpl
