// Conjugate gradients on a ring of springs, with a unit force on each rank's first one. The scalars
// stay on the device, so the host never waits: mpirun -n 4 conjugate_gradient [--share-devices]
#include <runnel/runnel.hpp>

using namespace runnel;
using In = VectorView<const double>;
using Out = VectorView<double>;
constexpr Index n = 2048, iterations = 1000;
constexpr double diagonal = 2.0004;

void multiply(DeviceContext& device, In p, Out q, Out pq) {  // p has a halo value at each end.
  const auto row = KOKKOS_LAMBDA(Index i) {
    q(i) = diagonal * p(i + 1) - p(i) - p(i + 2);
    return p(i + 1) * q(i);
  };
  device.reduce("multiply", n, row, pq);
}

void descend(DeviceContext& device, In rr, In pq, In p, In q, Out x, Out r, Out next) {
  const auto row = KOKKOS_LAMBDA(Index i) {
    const double alpha = rr(0) / pq(0);
    x(i) += alpha * p(i + 1);
    r(i) -= alpha * q(i);
    return r(i) * r(i);
  };
  device.reduce("descend", n, row, next);
}

void turn(DeviceContext& device, In rr, In next, In r, Out p) {
  const auto row = KOKKOS_LAMBDA(Index i) { p(i + 1) = r(i) + next(0) / rr(0) * p(i + 1); };
  device.for_each("turn", n, row);
}

int main(int argc, char** /*argv*/) {
  const Job job({argc > 1});
  Runtime runtime;
  auto lane = runtime.device_lane("compute");
  auto comm = runtime.comm_lane("network");
  const int ranks = comm.ranks(), up = (comm.rank() + 1) % ranks;
  const int down = (comm.rank() + ranks - 1) % ranks;
  const auto zeros = [&](Index m) { return runtime.vector_from("", std::vector<double>(m), lane); };
  auto x = zeros(n), r = zeros(n), p = zeros(n + 2), q = zeros(n);
  auto rr = zeros(1), next = zeros(1), pq = zeros(1);
  lane.fill(r.slice({0, 1}), 1), lane.fill(p.slice({1, 2}), 1), lane.fill(rr, ranks);
  const double start = MPI_Wtime();
  for (Index k = 0; k < iterations; ++k, std::swap(rr, next)) {
    comm.submit("up", Exchange{up, down}, in(p.slice({n, n + 1})), out(p.slice({0, 1})));
    comm.submit("down", Exchange{down, up}, in(p.slice({1, 2})), out(p.slice({n + 1, n + 2})));
    lane.submit("multiply", multiply, in(p), out(q), out(pq));
    comm.submit("sum p . q", AllReduce{Reduction::sum}, inout(pq));
    lane.submit("descend", descend, in(rr), in(pq), in(p), in(q), inout(x), inout(r), out(next));
    comm.submit("sum r . r", AllReduce{Reduction::sum}, inout(next));
    lane.submit("turn", turn, in(rr), in(next), in(r), inout(p));
  }
  const double error = lane.download(x)[0] * std::sqrt(diagonal * diagonal - 4) - 1;
  std::printf("error %.0e, %.1f ms\n", error, (MPI_Wtime() - start) * 1e3);
  return std::abs(error) < 1e-9 ? 0 : 1;
}
