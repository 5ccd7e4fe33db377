// Moving a step's columns between the matrix, which is stored by rows, and a column-major buffer.
#pragma once

#include "runnel/hpl/local_matrix.hpp"
#include "runnel/hpl/update/rows.hpp"

namespace runnel::hpl::internal {

/// The buffer has all the step's columns, and only this rank's are moved. Transposing across the
/// bus is slow, so those in host memory are copied by rows, a strip at a time, and transposed on
/// the device.
template <class Real>
class Transposer {
 public:
  explicit Transposer(const LocalMatrix<Real>& matrix)
      : a_(matrix),
        passing_(a_.runtime().template matrix<Real>(
            "passing columns", a_.host_columns() > 0 ? columns_per_slot(a_.local_columns()) : 0,
            a_.local_rows())) {}

  void load(DeviceLane& lane, const Step& step, const Matrix<Real>& buffer) {
    for_each_strip(step, buffer, [&](const Strip& strip) {
      if (strip.on_host) lane.copy(strip.home, strip.by_rows);
      lane.submit({"load step", phase::panel}, transpose<Real>, in(strip.by_rows),
                  out(strip.by_columns));
    });
  }

  void store(DeviceLane& lane, const Step& step, const Matrix<Real>& buffer) {
    for_each_strip(step, buffer, [&](const Strip& strip) {
      lane.submit({"store step", phase::panel}, transpose<Real>, in(strip.by_columns),
                  out(strip.by_rows));
      if (strip.on_host) lane.copy(strip.by_rows, strip.home);
    });
  }

 private:
  struct Strip {
    bool on_host;
    Matrix<Real> home;
    Matrix<Real> by_rows;  ///< On the device: its home, or a copy.
    Matrix<Real> by_columns;
  };

  template <class Move>
  void for_each_strip(const Step& step, const Matrix<Real>& buffer, Move move) {
    const Range height{0, step.rows().size()};
    for (const Range run : a_.own_columns(step.span)) {
      const Range local = a_.columns.local_part(run);
      const Index shift = run.begin - step.span.begin - local.begin;
      for (Range strip{local.begin, local.begin}; strip.end < local.end;) {
        const bool on_host = strip.end < a_.host_columns();
        const Index limit =
            on_host ? smaller(strip.end + passing_.rows(), a_.host_columns()) : local.end;
        strip = {strip.end, smaller(limit, local.end)};
        const auto home = a_.block(strip, step.rows());
        move(Strip{on_host, home, on_host ? passing_.block({0, strip.size()}, height) : home,
                   buffer.block(height, {strip.begin + shift, strip.end + shift})});
      }
    }
  }

  const LocalMatrix<Real>& a_;
  Matrix<Real> passing_;
};

}  // namespace runnel::hpl::internal
