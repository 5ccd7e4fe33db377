#include "runnel/core/comm/process_grid.hpp"

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel {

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
                  among("column", p, column_, row_), among("second column", p, column_, row_)};
  if (included) lanes_ = std::make_shared<GridLanes>(std::move(lanes));
}

ProcessGrid::ProcessGrid(Runtime& runtime, MPI_Comm communicator)
    : ProcessGrid(runtime, squarest_rows(place_in(communicator).ranks),
                  place_in(communicator).ranks / squarest_rows(place_in(communicator).ranks),
                  Mapping::row_major, communicator) {}

GridLanes& ProcessGrid::lanes() const {
  if (!lanes_) throw UsageError("this rank lies outside the grid");
  return *lanes_;
}

template <class T>
std::vector<T> ProcessGrid::reduce(const std::vector<T>& values, Reduction reduction) const {
  if (ranks() == 1 || values.empty()) return values;
  const auto buffer = runtime_->host_vector<T>("reduction", static_cast<Index>(values.size()));
  std::copy(values.begin(), values.end(), &buffer(0));
  lanes().all.all_reduce("reduce", buffer, reduction);
  runtime_->wait(buffer);
  return {&buffer(0), &buffer(0) + buffer.size()};
}

template std::vector<double> ProcessGrid::reduce(const std::vector<double>&, Reduction) const;
template std::vector<Index> ProcessGrid::reduce(const std::vector<Index>&, Reduction) const;

double ProcessGrid::reduce(double value, Reduction reduction) const {
  return reduce(std::vector{value}, reduction).front();
}

CommStatistics ProcessGrid::total_of(CommStatistics own) const {
  std::vector<Index> counts(own.by_size.begin(), own.by_size.end());
  for (const auto count : internal::counts_in_statistics) counts.push_back(own.*count);
  counts = reduce(counts, Reduction::sum);
  auto total = counts.begin();
  for (Index& bin : own.by_size) bin = *total++;
  for (const auto count : internal::counts_in_statistics) own.*count = *total++;
  return own;
}

Route ProcessGrid::route_to(int peer) const { return lanes().all.route_to(peer); }

Costs ProcessGrid::most_of(const Costs& own) const {
  const std::vector<Index> most = reduce(
      std::vector{own.host_waits, own.launches, own.messages, own.bytes_sent, own.bytes_received},
      Reduction::max);
  return {most[0], most[1], most[2], most[3], most[4]};
}

CommStatistics ProcessGrid::messages() const {
  CommStatistics total;
  for (const Ranks* ranks : {&lanes().all, &lanes().row, &lanes().column, &lanes().second_column}) {
    total += ranks->statistics();
  }
  return total;
}

}  // namespace runnel
