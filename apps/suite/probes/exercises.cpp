#include "apps/suite/probes/exercises.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/runnel.hpp"
#include "runnel/support/hash.hpp"

namespace runnel::apps {
namespace {

// A ramp has slope x (i + 1) at place i, which is exact and shows a shift or a gap.
void write_ramp(DeviceContext& device, VectorView<double> x, double slope) {
  device.for_each(
      "ramp", rows_of(x), KOKKOS_LAMBDA(Index i) { x(i) = slope * static_cast<double>(i + 1); });
}

void flag_unless_ramp(DeviceContext& device, VectorView<const double> x, double slope,
                      VectorView<double> flag) {
  device.for_each(
      "check ramp", rows_of(x), KOKKOS_LAMBDA(Index i) {
        if (x(i) != slope * static_cast<double>(i + 1)) flag(0) = 1;
      });
}

void write_noise(DeviceContext& device, VectorView<double> x, Index seed) {
  device.for_each(
      "noise", rows_of(x), KOKKOS_LAMBDA(Index i) { x(i) = centred_noise(seed + i); });
}

void write_noise_matrix(DeviceContext& device, MatrixView<double> a, Index seed) {
  write_noise(device, VectorView<double>(a.data(), a.size()), seed);
}

void multiply_matrices(DeviceContext& device, MatrixView<const double> a,
                       MatrixView<const double> b, MatrixView<double> c) {
  device.gemm(Op::none, Op::none, 1, a, b, 0, c);
}

void multiply_by_vector(DeviceContext& device, MatrixView<const double> a,
                        VectorView<const double> x, VectorView<double> y) {
  device.for_each(
      "matrix times vector", rows_of(a), KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (Index j = 0; j < columns_of(a); ++j) sum += a(i, j) * x(j);
        y(i) = sum;
      });
}

void triad(DeviceContext& device, VectorView<double> a, VectorView<const double> b,
           VectorView<const double> c) {
  device.for_each(
      "triad", rows_of(a), KOKKOS_LAMBDA(Index i) { a(i) = b(i) + 3 * c(i); });
}

void count_launch(DeviceContext& device, VectorView<double> launches) {
  device.for_each(
      "count", 1, KOKKOS_LAMBDA(Index i) { launches(i) += 1; });
}

/// The lane of an exercise, and what they all do on it.
class Rig {
 public:
  explicit Rig(Runtime& runtime) : runtime_(&runtime) {}

  DeviceLane lane() const { return runtime_->device_lane("probe"); }

  Vector<double> ramp(Index length, double slope) const {
    auto x = runtime_->vector<double>("ramp", length);
    lane().submit("ramp", write_ramp, out(x), slope);
    runtime_->wait(x);
    return x;
  }

  bool is_ramp(const Vector<double>& x, double slope) const {
    const auto flag = runtime_->vector<double>("flag", 1);
    lane().fill(flag, 0);
    lane().submit("check ramp", flag_unless_ramp, in(x), slope, inout(flag));
    return lane().download(flag).front() == 0;
  }

  Vector<double> times(const Matrix<double>& a, const Vector<double>& x) const {
    auto y = runtime_->vector<double>("product", a.rows());
    lane().submit("matrix times vector", multiply_by_vector, in(a), in(x), out(y));
    return y;
  }

  /// An exercise whose `step(lane, i)` writes `result`.
  template <class Result, class Step>
  Exercise exercise(const Result& result, Step step, std::function<bool(Index)> check) const {
    Runtime* runtime = runtime_;
    DeviceLane own = lane();
    const auto clear = [=]() mutable {
      own.fill(result, 0);
      runtime->wait(result);
    };
    const auto run = [=](Index count) mutable {
      for (Index i = 0; i < count; ++i) step(own, i);
      runtime->wait(result);
    };
    return {clear, run, std::move(check)};
  }

 private:
  Runtime* runtime_;
};

}  // namespace

Exercise gemm_exercise(Runtime& runtime, Index side) {
  const Rig rig(runtime);
  const auto a = runtime.matrix<double>("A", side, side);
  const auto b = runtime.matrix<double>("B", side, side);
  const auto c = runtime.matrix<double>("C", side, side);
  rig.lane().submit("noise", write_noise_matrix, out(a), Index{0});
  rig.lane().submit("noise", write_noise_matrix, out(b), side * side);
  const auto step = [=](DeviceLane& lane, Index /*i*/) {
    lane.submit("gemm", multiply_matrices, in(a), in(b), out(c));
  };
  return rig.exercise(c, step, [=](Index /*count*/) {
    const auto x = rig.ramp(side, 1 / static_cast<double>(side));
    const std::vector<double> found = rig.lane().download(rig.times(c, x));
    const std::vector<double> expected = rig.lane().download(rig.times(a, rig.times(b, x)));
    const double tolerance = 1e-13 * static_cast<double>(side);
    return std::equal(found.begin(), found.end(), expected.begin(),
                      [=](double one, double other) { return std::abs(one - other) <= tolerance; });
  });
}

Exercise triad_exercise(Runtime& runtime, Index length) {
  const Rig rig(runtime);
  const auto a = runtime.vector<double>("a", length);
  const auto b = rig.ramp(length, 1);
  const auto c = rig.ramp(length, 2);
  const auto step = [=](DeviceLane& lane, Index /*i*/) {
    lane.submit("triad", triad, out(a), in(b), in(c));
  };
  return rig.exercise(a, step, [=](Index /*count*/) { return rig.is_ramp(a, 7); });
}

Exercise upload_exercise(Runtime& runtime, Index length) {
  const Rig rig(runtime);
  const auto source = runtime.host_vector<double>("source", length);
  const auto target = rig.ramp(length, 1);
  rig.lane().copy(target, source);
  const auto step = [=](DeviceLane& lane, Index /*i*/) { lane.copy(source, target); };
  return rig.exercise(target, step, [=](Index /*count*/) { return rig.is_ramp(target, 1); });
}

Exercise download_exercise(Runtime& runtime, Index length) {
  const Rig rig(runtime);
  const auto source = rig.ramp(length, 1);
  const auto target = runtime.host_vector<double>("target", length);
  const auto seen = mapped(target);
  const auto step = [=](DeviceLane& lane, Index /*i*/) { lane.copy(source, target); };
  return rig.exercise(seen, step, [=](Index /*count*/) { return rig.is_ramp(seen, 1); });
}

Exercise launch_exercise(Runtime& runtime) {
  const Rig rig(runtime);
  const auto launches = runtime.vector<double>("launches", 1);
  const auto step = [=](DeviceLane& lane, Index /*i*/) {
    lane.submit("count", count_launch, inout(launches));
  };
  return rig.exercise(launches, step, [=](Index count) {
    return rig.is_ramp(launches, static_cast<double>(count));
  });
}

Exercise ping_pong_exercise(Runtime& runtime, Peers peers, Index length) {
  const Rig rig(runtime);
  CommLane link = runtime.comm_lane("link");
  const auto serve = rig.ramp(length, 1);
  const auto ball = runtime.vector<double>("ball", length);
  const auto step = [=](DeviceLane& /*lane*/, Index i) mutable {
    if (peers.to) {
      link.submit("ping", Send{*peers.to}, in(i == 0 ? serve : ball));
      link.submit("pong", Receive{*peers.to}, out(ball));
    } else if (peers.from) {
      link.submit("ping", Receive{*peers.from}, out(ball));
      link.submit("pong", Send{*peers.from}, in(ball));
    }
  };
  return rig.exercise(ball, step,
                      [=](Index /*count*/) { return !peers.to || rig.is_ramp(ball, 1); });
}

Exercise stream_exercise(Runtime& runtime, Peers peers, Index length) {
  constexpr Index most_in_flight = 64;
  constexpr Index most_elements = Index{1} << 22;
  const Rig rig(runtime);
  CommLane link = runtime.comm_lane("link");
  const auto outgoing = rig.ramp(length, 1);
  const Index slots = smaller(most_in_flight, ceil_div(most_elements, length));
  const auto incoming = runtime.matrix<double>("incoming", length, slots);
  const auto step = [=](DeviceLane& /*lane*/, Index i) mutable {
    const auto slot = incoming.column(i % slots);
    if (peers.to && peers.from) {
      link.submit("exchange", Exchange{*peers.to, *peers.from}, in(outgoing), out(slot));
    } else if (peers.to) {
      link.submit("send", Send{*peers.to}, in(outgoing));
    } else if (peers.from) {
      link.submit("receive", Receive{*peers.from}, out(slot));
    }
  };
  return rig.exercise(incoming, step, [=](Index count) {
    for (Index slot = 0; peers.from && slot < smaller(count, slots); ++slot) {
      if (!rig.is_ramp(incoming.column(slot), 1)) return false;
    }
    return true;
  });
}

}  // namespace runnel::apps
