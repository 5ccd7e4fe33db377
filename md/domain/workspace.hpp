#pragma once

#include "runnel/core/comm/grid_lanes.hpp"

namespace runnel::md::internal {

/// Adds a margin for growth, and keeps a matrix's columns aligned.
inline Index rows_with_margin(Index rows) { return round_up<Index>(rows + rows / 32 + 1, 32); }

/// A device buffer whose size changes a little at each rebuild. It allocates only when it outgrows
/// its margin, and then loses its values.
template <class T>
class Workspace {
 public:
  Workspace(Runtime& runtime, const char* name) : runtime_(runtime), name_(name) {}

  Matrix<T> resize(Index rows, Index columns) {
    if (room_.rows() <= rows || room_.columns() < columns) {
      release();
      room_ = runtime_.matrix<T>(name_, rows_with_margin(rows), columns + columns / 32);
    }
    return used_ = room_.block({0, rows}, {0, columns});
  }
  Vector<T> resize(Index size) { return resize(size, 1).column(0); }
  void release() { room_ = used_ = {}; }

  const Matrix<T>& matrix() const { return used_; }
  Vector<T> vector() const { return used_.column(0); }

 private:
  Runtime& runtime_;
  const char* name_;
  Matrix<T> room_;
  Matrix<T> used_;
};

}  // namespace runnel::md::internal
