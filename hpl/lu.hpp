#pragma once

#include <array>

#include "backends/mailbox.hpp"
#include "core/runtime.hpp"

namespace runnel::hpl {

/// Solves A x = b by blocked LU with partial pivoting, wholly on the device.
///
/// [A b] is stored by rows. A row swap then moves contiguous memory, and the update is the GEMM
/// that vendors run fastest, with one operand transposed.
class Solver {
 public:
  Solver(Runtime& runtime, Index n, Index block_size);

  static double device_bytes(Index n, Index block_size);

  /// Column i is equation i: row i of A, then b(i). `solve` overwrites it with the factors. As in
  /// HPL, a panel's swaps are not applied to the panels on its left.
  const Matrix<double>& equations() const { return equations_; }

  /// Submits the factorisation and the solution, and waits for neither.
  void solve();

  /// Row i was swapped with row pivots(i), both counted from 0.
  const Vector<int>& pivots() const { return pivots_; }
  Vector<double> solution() const { return solution_.column(0); }

 private:
  /// A block of columns while it is factored and used. Two exist, for the look-ahead.
  struct Panel {
    Matrix<double> columns;
    Vector<int> row_sources;
  };

  Range block(Index k) const;
  Panel panel(Index k) const;
  void factor_panel(DeviceLane& lane, Index k);
  void update(DeviceLane& lane, Index k, Range columns);
  void back_substitute(DeviceLane& lane);

  Runtime& runtime_;
  Index n_;
  Index block_size_;
  Matrix<double> equations_;
  std::array<Panel, 2> panels_;
  Vector<int> pivots_;
  Vector<backend::Mailbox> mailboxes_;
  Matrix<double> solution_;
};

}  // namespace runnel::hpl
