// Conjugate gradients on a ring of springs. The scalars stay on the device: the host never waits.
#include <runnel/runnel.hpp>

using namespace runnel;
using In = VectorView<const double>;
using Out = VectorView<double>;
constexpr Index n = 2048, iterations = 1000;
constexpr double diagonal = 2.0004;

void swap_halos(CommContext& comm, Message<double> p) {  // p has one value at each end.
  const int all = comm.ranks(), up = (comm.rank() + 1) % all, down = (comm.rank() + all - 1) % all;
  comm.send(p.slice({n, n + 1}), up), comm.send(p.slice({1, 2}), down);
  comm.receive(p.slice({0, 1}), down), comm.receive(p.slice({n + 1, n + 2}), up);
}

void multiply(DeviceContext& device, In p, Out q, Out pq) {
  const auto row = KOKKOS_LAMBDA(Index i) {
    q(i) = diagonal * p(i + 1) - p(i) - p(i + 2);
    return p(i + 1) * q(i);
  };
  device.reduce("multiply", n, row, pq);
}

void descend(DeviceContext& device, In rr, In pq, In p, In q, Out x, Out r, Out next) {
  const auto row = KOKKOS_LAMBDA(Index i) {
    const double alpha = rr(0) / pq(0);
    x(i) += alpha * p(i + 1), r(i) -= alpha * q(i);
    return r(i) * r(i);
  };
  device.reduce("descend", n, row, next);
}

void turn(DeviceContext& device, In rr, In next, In r, Out p) {
  const auto row = KOKKOS_LAMBDA(Index i) { p(i + 1) = r(i) + next(0) / rr(0) * p(i + 1); };
  device.for_each("turn", n, row);
}

int main(int argc, char** /*argv*/) {
  const Job job({argc > 1});  // With any argument, such as --share-devices, ranks may share a GPU.
  Runtime runtime;
  auto lane = runtime.device_lane("compute");
  auto comm = runtime.comm_lane("network");
  const auto zeros = [&](Index m) { return runtime.vector_from("", std::vector<double>(m), lane); };
  auto x = zeros(n), r = zeros(n), p = zeros(n + 2), q = zeros(n);
  auto rr = zeros(1), next = zeros(1), pq = zeros(1);
  lane.fill(r.slice({0, 1}), 1), lane.fill(p.slice({1, 2}), 1), lane.fill(rr, comm.ranks());
  const double start = MPI_Wtime();
  for (Index k = 0; k < iterations; ++k, std::swap(rr, next)) {
    comm.submit("halos", swap_halos, inout(p));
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
