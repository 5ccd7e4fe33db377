#pragma once

#include <memory>
#include <vector>

#include "runnel/core/comm/bodies.hpp"
#include "runnel/core/runtime.hpp"
#include "runnel/support/grid.hpp"

namespace runnel {

enum class Mapping { row_major, column_major };

struct GridLanes;

/// The first P x Q ranks of a communicator, and the comm lanes between them.
class ProcessGrid {
 public:
  /// Collective over the communicator. Throws EnvironmentError if it has too few ranks.
  ProcessGrid(Runtime& runtime, int p, int q, Mapping mapping = Mapping::row_major,
              MPI_Comm communicator = MPI_COMM_WORLD);
  /// The squarest grid of all the communicator's ranks.
  explicit ProcessGrid(Runtime& runtime, MPI_Comm communicator = MPI_COMM_WORLD);

  /// Ranks beyond the grid are idle, and must use nothing else of it.
  bool includes_this_rank() const { return lanes_ != nullptr; }

  int p() const { return p_; }
  int q() const { return q_; }
  int ranks() const { return p_ * q_; }
  int row() const { return row_; }
  int column() const { return column_; }

  /// Ranks of the grid are numbered row after row, whatever the mapping.
  int rank_at(int row, int column) const { return row * q_ + column; }
  int rank() const { return rank_at(row_, column_); }

  // Collective over the grid. They wait. T is double or Index.
  double reduce(double value, Reduction reduction) const;
  template <class T>
  std::vector<T> reduce(const std::vector<T>& values, Reduction reduction) const;

  Route route_to(int peer) const;

  /// What this rank has posted on the grid's lanes so far.
  CommStatistics messages() const;
  /// Collective. Adds up the ranks' counts; the time stays this rank's.
  CommStatistics total_of(CommStatistics own) const;
  /// Collective. Each count is the largest that any rank has.
  Costs most_of(const Costs& own) const;

  Runtime& runtime() const { return *runtime_; }
  GridLanes& lanes() const;

 private:
  Runtime* runtime_;
  int p_;
  int q_;
  int row_ = 0;
  int column_ = 0;
  std::shared_ptr<GridLanes> lanes_;
};

/// Throws EnvironmentError, with the number that is needed, if there are too few ranks.
void require_ranks(Index p, Index q, int ranks);

}  // namespace runnel
