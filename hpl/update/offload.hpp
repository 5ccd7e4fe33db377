// Updating columns that live in host memory: most stream through the device, and the CPU does the
// rest.
#pragma once

#include <array>
#include <cmath>
#include <utility>

#include "runnel/hpl/panel/step_factors.hpp"
#include "runnel/hpl/update/share_tuner.hpp"
#include "runnel/hpl/update/trailing_swaps.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::hpl::internal {

template <class Real>
void solve_for_u_on_host(HostContext& host, HostMatrixView<const Real> l11,
                         HostMatrixView<Real> u12) {
  host.trsm(inverse_of_l11, l11, u12);
}

template <class Real>
void subtract_product_on_host(HostContext& host, HostMatrixView<const Real> l21,
                              HostMatrixView<const Real> u12, HostMatrixView<Real> a22,
                              std::shared_ptr<ShareTuner> tuner) {
  const Stopwatch clock;
  host.gemm(Op::none, Op::transpose, -1, u12, l21, 1, a22);
  tuner->observe(2 * static_cast<double>(l21.size() * rows_of(a22)), clock.seconds());
}

/// The bus is far slower than the GEMM of one step, so columns visit the device only every few
/// steps, and then get all the steps that they have missed.
template <class Real>
class Offload {
 public:
  Offload(const LocalMatrix<Real>& matrix, const StepFactors<Real>& factors,
          TrailingSwaps<Real>& swaps, const LuOptions& options)
      : a_(matrix),
        factors_(factors),
        swaps_(swaps),
        options_(options),
        host_factors_(a_.plan.step_slots) {
    const Index width = a_.widest_step();
    for (Matrix<Real>& slot : slots_) {
      slot = padded_matrix<Real>(runtime_, "visiting columns", columns_per_slot(a_.local_columns()),
                                 a_.local_rows());
    }
    for (HostFactors& copy : host_factors_) {
      copy.room = runtime_.host_matrix<Real>("L", width + a_.local_rows(), width);
    }
    u_ = runtime_.host_matrix<Real>("U", a_.host_columns(), width);
    time_the_cpu();
  }

  /// Before each factorisation.
  void reset() {
    for (HostFactors& copy : host_factors_) copy.step = -1;
    host_flops_ = 0;
  }

  double host_flops() const { return host_flops_; }
  double tuned_share(double overall_rate) const { return tuner_->cpu_share(overall_rate); }

  /// The CPU's share, where no split is given, must be the same throughout a process column.
  void update(const std::vector<Step>& missed, Range columns, double cpu_share, Ranks& column) {
    const auto first_for_cpu = [&](std::optional<double> split) {
      const double share = split ? 1 - *split : cpu_share;
      return columns.end -
             static_cast<Index>(std::llround(share * static_cast<double>(columns.size())));
    };
    const Index cpu_gemm = first_for_cpu(options_.gemm_split);
    const Index cpu_trsm = first_for_cpu(options_.trsm_split);
    const auto cut_at_trsm = [&](Range part) {
      return part.begin < cpu_trsm && cpu_trsm < part.end ? Range{part.begin, cpu_trsm} : part;
    };

    for (Range part{cpu_gemm, cpu_gemm}; part.end < columns.end;) {
      part = cut_at_trsm({part.end, columns.end});
      update_at_home(missed, part, part.begin >= cpu_trsm, column);
    }
    for (Range part{columns.begin, columns.begin}; part.end < cpu_gemm;) {
      part = cut_at_trsm({part.end, smaller(part.end + slots_[0].rows(), cpu_gemm)});
      update_on_a_visit(missed, part, part.begin >= cpu_trsm, column);
    }
  }

 private:
  struct HostFactors {
    HostMatrix<Real> room;
    Index step = -1;
  };

  struct Operands {
    HostMatrix<Real> l11;
    HostMatrix<Real> l21;
    HostMatrix<Real> u;
  };

  /// A first rate for the tuner, from a GEMM of the shape that the CPU would get.
  void time_the_cpu() {
    const Index width = a_.widest_step();
    const auto rows = smaller<Index>(a_.local_rows(), 8192);
    const auto columns = smaller<Index>(a_.host_columns(), 256);
    const auto zeros = [&](Index m, Index n) {
      auto matrix = runtime_.host_matrix<Real>("trial", m, n);
      for_cpu_.fill(mapped(matrix), 0);
      return matrix;
    };
    host_.submit("time the CPU", subtract_product_on_host<Real>, in(zeros(rows, width)),
                 in(zeros(columns, width)), inout(zeros(columns, rows)), tuner_);
  }

  void update_on_a_visit(const std::vector<Step>& missed, Range columns, bool cpu_solves,
                         Ranks& column) {
    DeviceLane& lane = streamed_[visits_ % streamed_.size()];
    const Target<Real> visitor{columns, slots_[visits_++ % stream_slots].slice({0, columns.size()}),
                               false};
    const Range rows = missed.front().rows();
    to_device_.copy(a_.host_block(columns, rows), visitor.rows(rows));
    for (const Step& step : missed) {
      const Factors<Real> factors = factors_.of(step);
      const Matrix<Real> u = swaps_.apply(lane, column, step, factors.swaps, visitor);
      solve(lane, step, columns, u, cpu_solves);
      lane.submit({"gemm", phase::update}, subtract_product<Real>, in(factors.l21), in(u),
                  inout(visitor.rows(step.below)), options_.rounding);
      swaps_.store(lane, step, visitor, u);
    }
    to_host_.copy(visitor.rows(rows), a_.host_block(columns, rows));
  }

  void update_at_home(const std::vector<Step>& missed, Range columns, bool cpu_solves,
                      Ranks& column) {
    const Target<Real> target = a_.target(columns);
    for (const Step& step : missed) {
      const Matrix<Real> u = swaps_.apply(for_cpu_, column, step, factors_.of(step).swaps, target);
      solve(for_cpu_, step, columns, u, cpu_solves);
      const Operands on_host = operands(step, columns);
      if (!cpu_solves) for_cpu_.copy(u, on_host.u);
      host_.submit({"host gemm", phase::update}, subtract_product_on_host<Real>, in(on_host.l21),
                   in(on_host.u), inout(a_.host_block(columns, step.below)), tuner_);
      host_flops_ += 2 * static_cast<double>(u.size() * step.below.size());
      swaps_.store(for_cpu_, step, target, u);
    }
  }

  void solve(DeviceLane& lane, const Step& step, Range columns, const Matrix<Real>& u,
             bool on_cpu) {
    if (!on_cpu)
      return lane.submit({"trsm", phase::swaps}, solve_for_u<Real>, in(factors_.of(step).l11),
                         inout(u));
    const Operands on_host = operands(step, columns);
    lane.copy(u, on_host.u);
    host_.submit({"host trsm", phase::swaps}, solve_for_u_on_host<Real>, in(on_host.l11),
                 inout(on_host.u));
    lane.copy(on_host.u, u);
    host_flops_ += static_cast<double>(u.size() * step.width());
  }

  /// Copies the step's L to the host if it is not there yet.
  Operands operands(const Step& step, Range columns) {
    const Range all{0, step.width()};
    HostFactors& copy = host_factors_[step.index % host_factors_.size()];
    Operands on_host{copy.room.block(all, all),
                     copy.room.block({all.end, all.end + step.below.size()}, all),
                     u_.block(columns, all)};
    if (std::exchange(copy.step, step.index) != step.index) {
      for_cpu_.copy(factors_.of(step).l11, on_host.l11);
      for_cpu_.copy(factors_.of(step).l21, on_host.l21);
    }
    return on_host;
  }

  const LocalMatrix<Real>& a_;
  const StepFactors<Real>& factors_;
  TrailingSwaps<Real>& swaps_;
  const LuOptions& options_;
  Runtime& runtime_ = a_.runtime();
  DeviceLane to_device_ = runtime_.device_lane("lu: to device");
  DeviceLane to_host_ = runtime_.device_lane("lu: to host");
  DeviceLane for_cpu_ = runtime_.device_lane("lu: for the CPU", Priority::high);
  /// Two, so that one visitor's TRSM runs beside the other's GEMM.
  std::array<DeviceLane, 2> streamed_{runtime_.device_lane("lu: visitors 1"),
                                      runtime_.device_lane("lu: visitors 2")};
  HostLane host_ = runtime_.host_lane("lu: host update");
  std::array<Matrix<Real>, stream_slots> slots_;
  std::vector<HostFactors> host_factors_;
  HostMatrix<Real> u_;
  std::shared_ptr<ShareTuner> tuner_ = std::make_shared<ShareTuner>();
  std::size_t visits_ = 0;
  double host_flops_ = 0;
};

}  // namespace runnel::hpl::internal
