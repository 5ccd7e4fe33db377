#pragma once

#include "runnel/core/comm/grid_lanes.hpp"

namespace runnel::md::internal {

/// Room for that many rows and a few more, with aligned columns.
inline Index rows_with_margin(Index rows) { return round_up<Index>(rows + rows / 32 + 1, 32); }

/// A device buffer for a size that changes a little at each rebuild. Workspace loses its values.
template <class T>
class Workspace {
 public:
  Workspace(Runtime& runtime, const char* name) : runtime_(runtime), name_(name) {}

  Matrix<T> matrix(Index rows, Index columns) {
    if (room_.rows() <= rows || room_.columns() < columns) {
      room_ = {};
      room_ = runtime_.matrix<T>(name_, rows_with_margin(rows), columns);
    }
    return room_.block({0, rows}, {0, columns});
  }

  Vector<T> vector(Index size) { return matrix(size, 1).column(0); }

  void release() { room_ = {}; }

 private:
  Runtime& runtime_;
  const char* name_;
  Matrix<T> room_;
};

}  // namespace runnel::md::internal
