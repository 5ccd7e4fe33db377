// What the manual of 0.1.0 names in <runnel/runnel.hpp>. With no argument it runs on any number of
// ranks; `own-start`, `errors` and `end-job` choose the checks that need a process to themselves.
#include <numeric>
#include <runnel/runnel.hpp>

#include "expect.hpp"

using namespace runnel;
using Values = std::vector<double>;

void scale(DeviceContext& device, VectorView<const double> x, VectorView<double> y, double factor) {
  device.for_each(
      "scale", rows_of(x), KOKKOS_LAMBDA(Index i) { y(i) = factor * x(i); });
}

struct Pair {
  VectorView<const double> from;
  VectorView<double> to;
  double offset;
};

void add_offset(DeviceContext& device, Pair pair) {
  Kokkos::parallel_for(
      device.range(rows_of(pair.to)),
      KOKKOS_LAMBDA(Index i) { pair.to(i) += pair.from(i) + pair.offset; });
}

void number_by_teams(DeviceContext& device, MatrixView<double> a) {
  Kokkos::parallel_for(
      device.teams(columns_of(a), 32), KOKKOS_LAMBDA(const Team& team) {
        const Index j = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows_of(a)),
                             [&](Index i) { a(i, j) = static_cast<double>(10 * j + i); });
      });
}

void negate_in_space(DeviceContext& device, VectorView<double> x) {
  using Space = std::decay_t<decltype(device.space())>;
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(device.space(), 0, rows_of(x)),
      KOKKOS_LAMBDA(Index i) { x(i) = -x(i); });
  static_assert(std::is_same_v<decltype(device.native_stream<void*>()), void*>);
}

void sum_prefixes(DeviceContext& device, VectorView<const int> terms, VectorView<int> sums) {
  device.prefix_sums("sums", sums, terms);
}

void check_buffers_and_tasks(Runtime& runtime) {
  DeviceLane lane = runtime.device_lane("compute", Priority::normal);
  DeviceLane urgent = runtime.device_lane("urgent", Priority::high);
  HostLane host = runtime.host_lane("host");

  const Vector<double> x = runtime.vector_from("x", Values{1, 2, 3, 4}, lane);
  const Vector<double> y = runtime.vector<double>("y", 4);
  lane.submit("scale", scale, in(x), out(y), 2.0);
  urgent.submit("offset", add_offset, bundle<Pair>(in(x), inout(y), 0.5));
  lane.submit("negate", negate_in_space, inout(y.slice({1, 3})));
  EXPECT(urgent.download(y) == Values{3.5, -6.5, -9.5, 12.5});

  const Matrix<double> a = runtime.matrix<double>("a", 3, 2);
  EXPECT(a.rows() == 3 && a.columns() == 2 && a.size() == 6 && a.stride() >= 3);
  lane.submit("number", number_by_teams, out(a));
  urgent.fill(a.block({1, 3}, {0, 1}), 7);
  lane.upload(Values{9}, a.column(1).slice(Range{2, 3}));
  EXPECT(lane.download(a) == Values{0, 7, 7, 10, 11, 9});

  const HostMatrix<double> pinned = runtime.host_matrix<double>("pinned", 3, 2);
  const HostVector<double> total = runtime.host_vector<double>("total", 1);
  lane.copy(a, pinned);
  host.submit(
      "total",
      [](HostContext&, HostMatrixView<const double> from, HostVectorView<double> to) {
        to(0) = from(1, 0) + from(2, 1);
      },
      in(pinned), out(total));
  urgent.submit("negate", negate_in_space, inout(mapped(total)));
  runtime.wait(total);
  runtime.wait(pinned);
  EXPECT(total(0) == -16 && pinned(1, 1) == 11);

  const auto terms = runtime.vector_from("terms", std::vector<int>{3, 4, 5, 0}, lane);
  const auto sums = runtime.vector<int>("sums", 4);
  lane.submit("sums", sum_prefixes, in(terms), out(sums));
  EXPECT(lane.download(sums) == std::vector<int>{0, 3, 7, 12});

  const Kokkos::View<double*> own("own", 4);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> own_host("own host", 4, 2);
  const auto wrapped = runtime.wrap(own);
  lane.copy(x, wrapped);
  lane.copy(wrapped, runtime.wrap_host(own_host).column(1));
  runtime.drain();
  EXPECT(own_host(3, 1) == 4 && own_host(3, 0) == 0);
}

/// C = 2 L^T L + C, and then the solution of L X = C.
template <class Context, class Read, class Written>
void multiply_and_solve(Context& context, Read l, Written c) {
  context.gemm(Op::transpose, Op::none, 2, l, l, 1, c);
  context.trsm(Triangular{Side::left, Triangle::lower, Op::none, Diagonal::stored}, l, c);
}

/// The solution of X U^T = B, for a U with ones on its diagonal.
template <class T>
void solve_from_right(DeviceContext& device, MatrixView<const T> u, MatrixView<T> b) {
  device.trsm({Side::right, Triangle::upper, Op::transpose, Diagonal::unit}, u, b);
}

template <class T>
void check_blas(Runtime& runtime) {
  using List = std::vector<T>;
  auto lane = runtime.device_lane("compute");
  const auto l = runtime.matrix<T>("l", 2, 2);
  const auto c = runtime.matrix<T>("c", 2, 2);
  const auto host_l = runtime.host_matrix<T>("host l", 2, 2);
  const auto host_c = runtime.host_matrix<T>("host c", 2, 2);
  lane.upload(List{2, 1, 0, 4}, l);
  lane.fill(c, 2);
  lane.copy(l, host_l);
  lane.copy(c, host_c);
  lane.submit("device", multiply_and_solve<DeviceContext, MatrixView<const T>, MatrixView<T>>,
              in(l), inout(c));
  runtime.host_lane("host").submit(
      "host", multiply_and_solve<HostContext, HostMatrixView<const T>, HostMatrixView<T>>,
      in(host_l), inout(host_c));
  EXPECT(lane.download(c) == List{6, 1, 5, 7.25});
  EXPECT(lane.download(mapped(host_c)) == List{6, 1, 5, 7.25});

  lane.upload(List{9, 9, 2, 9}, l);
  lane.submit("right", solve_from_right<T>, in(l), inout(c));
  EXPECT(lane.download(c) == List{-4, -13.5, 5, 7.25});
}

void pass_round(CommContext& comm, Message<const double> mine, Message<double> theirs) {
  comm.receive(theirs, (comm.rank() + comm.ranks() - 1) % comm.ranks(), 5);
  comm.send(mine.slice({0, mine.size}), (comm.rank() + 1) % comm.ranks(), 5);
}

void share(CommContext& comm, Message<double> from_root, Message<double> summed) {
  comm.broadcast(from_root, 0);
  comm.all_reduce(summed, Reduction::sum);
}

void check_messages(Runtime& runtime) {
  auto lane = runtime.device_lane("compute");
  CommLane network = runtime.comm_lane("network", MPI_COMM_WORLD);
  const int rank = network.rank();
  const int ranks = network.ranks();
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  EXPECT(rank == world_rank());
  const auto numbered = [&] { return runtime.vector_from("mine", Values(40, rank + 1), lane); };
  const auto all_are = [&](const Vector<double>& x, int value) {
    return lane.download(x) == Values(40, value);
  };

  const auto x = numbered();
  const auto y = numbered();
  network.submit("exchange", Exchange{next, previous}, in(x), out(y));
  EXPECT(all_are(y, previous + 1));
  network.submit("pass", pass_round, in(y), out(x));
  EXPECT(all_are(x, (previous + ranks - 1) % ranks + 1));
  network.submit("nobody", Exchange{MPI_PROC_NULL, MPI_PROC_NULL}, in(x), inout(y));
  EXPECT(all_are(y, previous + 1));

  for (const auto& [reduction, expected] :
       {std::pair{Reduction::sum, ranks * (ranks + 1) / 2}, std::pair{Reduction::min, 1},
        std::pair{Reduction::max, ranks}}) {
    const auto z = numbered();
    network.submit("reduce", AllReduce{reduction}, inout(z));
    EXPECT(all_are(z, expected));
  }
  const auto from_last = numbered();
  network.submit("broadcast", Broadcast{ranks - 1}, inout(from_last));
  EXPECT(all_are(from_last, ranks));
  const auto from_first = numbered();
  network.submit("share", share, inout(from_first), inout(from_last));
  EXPECT(all_are(from_first, 1) && all_are(from_last, ranks * ranks));

  if (ranks > 1 && rank < 2) {
    const auto z = numbered();
    const CommStatistics before = network.statistics();
    if (rank == 0) network.submit("send", Send{1}, in(z));
    if (rank == 1) network.submit("receive", Receive{0}, out(z));
    runtime.drain();
    EXPECT(all_are(z, 1));
    const CommStatistics sent = network.statistics().since(before);
    const Index by_size = std::accumulate(sent.by_size.begin(), sent.by_size.end(), Index{0});
    EXPECT(rank == 1 || (sent.messages >= 1 && sent.bytes >= 320 && by_size >= 1));
    EXPECT(sent.seconds_in_flight >= 0);
  }

  const std::optional<CommLane> half =
      runtime.split_comm_lane("half", MPI_COMM_WORLD, rank % 2 == 0 ? 0 : -1, rank);
  EXPECT(half.has_value() == (rank % 2 == 0));
  EXPECT(!half || (half->rank() == rank / 2 && half->ranks() == (ranks + 1) / 2));
}

void check_grids(Runtime& runtime) {
  const ProcessGrid squarest(runtime);
  const int ranks = runtime.comm_lane("network").ranks();
  EXPECT(squarest.ranks() == ranks && squarest.p() * squarest.q() == ranks);
  EXPECT(squarest.p() <= squarest.q() && &squarest.runtime() == &runtime);
  EXPECT(squarest.rank() == squarest.rank_at(squarest.row(), squarest.column()));
  EXPECT(squarest.reduce(1.0, Reduction::sum) == ranks);

  const int p = squarest.p();
  const int q = squarest.q();
  const ProcessGrid grid(runtime, p, q, Mapping::column_major, MPI_COMM_WORLD);
  EXPECT(grid.row() == world_rank() % p && grid.column() == world_rank() / p);
  auto lane = runtime.device_lane("compute");
  const auto x = runtime.vector_from("x", Values{1, 1, static_cast<double>(grid.rank())}, lane);
  grid.lanes().row.all_reduce("row", x.slice({0, 1}));
  grid.lanes().column.all_reduce("column", x.slice({1, 2}), Reduction::sum);
  grid.lanes().all.broadcast("all", x.slice({2, 3}), 0);
  EXPECT(lane.download(x) == Values{static_cast<double>(q), static_cast<double>(p), 0});

  EXPECT(ProcessGrid(runtime, 1, 1, Mapping::row_major).includes_this_rank() ==
         (world_rank() == 0));
  EXPECT(throws<EnvironmentError>([&] { const ProcessGrid too_large(runtime, ranks, 2); }));
}

void check_times() {
  RuntimeOptions options;
  options.keep_timeline = true;
  options.trace_file = "core-trace.json";
  Runtime runtime(options);
  auto lane = runtime.device_lane("timed lane");
  const auto x = runtime.vector_from("x", Values{1}, lane);
  enum class Phase { work, rest };
  PhaseClock<Phase> clock;
  const Timestamp start = lane.timestamp();
  clock.enter(Phase::work, start);
  lane.submit("timed task", negate_in_space, inout(x));
  const Timestamp end = lane.timestamp(in(x));
  clock.enter(Phase::rest, end);
  runtime.drain();
  EXPECT(end.reached() && end.seconds_since(start) >= 0);
  EXPECT(clock.seconds_in(Phase::work) == end.seconds_since(start));

  int found = 0;
  for (const TaskSpan& span : runtime.timeline(1e6)) {
    if (span.name == "timed task" && span.lane.find("timed lane") != std::string::npos &&
        span.begin <= span.end)
      ++found;
  }
  EXPECT(found == 1);
}

void check_options() {
  const RuntimeOptions usual;
  EXPECT(!usual.one_lane && usual.kernels == Kernels::tuned && !usual.gpu_aware_mpi);
  EXPECT(usual.trace_file.empty() && !usual.keep_timeline && usual.watchdog_seconds == 600);
  EXPECT(usual.max_pending_tasks == 4096 && usual.message_chunk_bytes == std::size_t{1} << 30);
  EXPECT(usual.stream_order == StreamOrder::eager && usual.stream_seed == 0);

  const RuntimeOptions listed{true, Kernels::portable,   false, "", true, 300, 2,
                              64,   StreamOrder::random, 7};
  EXPECT(listed.one_lane && listed.keep_timeline && listed.watchdog_seconds == 300);
  EXPECT(listed.max_pending_tasks == 2 && listed.message_chunk_bytes == 64);
  EXPECT(listed.stream_seed == 7);

  std::vector<RuntimeOptions> choices{usual, listed, usual, usual};
  choices[2].stream_order = StreamOrder::laziest;
  choices[3].stream_order = StreamOrder::by_priority;
  for (const RuntimeOptions& options : choices) {
    Runtime runtime(options);
    EXPECT(runtime.options().stream_order == options.stream_order);
    check_buffers_and_tasks(runtime);
    check_blas<double>(runtime);
    check_blas<float>(runtime);
    check_messages(runtime);
    runtime.drain();
  }
}

/// On one rank, where an error is thrown and does not end the job.
void check_errors() {
  const auto code = [](const Error& error) { return static_cast<int>(error.exit_code()); };
  EXPECT(code(Error(ExitCode::passed, "")) == 0 && code(WrongAnswer("")) == 1);
  EXPECT(code(InputError("")) == 2 && code(UsageError("")) == 2);
  EXPECT(code(EnvironmentError("")) == 3 && code(HangError("")) == 3);
  EXPECT(code(Error(ExitCode::regression, "")) == 4 && code(Error(ExitCode::too_noisy, "")) == 5);
  EXPECT(WrongAnswer("").exit_code() == ExitCode::wrong_answer);
  EXPECT(InputError("").exit_code() == ExitCode::bad_input);
  EXPECT(HangError("").exit_code() == ExitCode::environment);
  static_assert(std::is_base_of_v<std::runtime_error, Error>);

  std::string message;
  try {
    Runtime runtime;
    EXPECT(throws<UsageError>([&] { runtime.vector<double>("x", 2).slice({0, 3}); }));
    runtime.host_lane("host").submit("doomed", [](HostContext&) { throw InputError("no"); });
    runtime.drain();
  } catch (const TaskError& error) {
    message = error.what();
    EXPECT(throws<InputError>([&] { std::rethrow_if_nested(error); }));
  }
  EXPECT(message.find("doomed") != std::string::npos);

  EXPECT(throws<HangError>([] {
    RuntimeOptions options;
    options.watchdog_seconds = 0.2;
    Runtime runtime(options);
    const auto never = runtime.host_vector<double>("never", 1);
    runtime.comm_lane("network").submit("never sent", Receive{0}, out(never));
    runtime.drain();
  }));
}

void check_without_job(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  Kokkos::initialize(argc, argv);
  {
    Runtime runtime;
    check_buffers_and_tasks(runtime);
    check_messages(runtime);
    runtime.drain();
  }
  Kokkos::finalize();
  MPI_Finalize();
}

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "own-start") {
    check_without_job(argc, argv);
    return 0;
  }
  const JobOptions options{true, false};
  EXPECT(options.share_devices && !options.allow_arch_mismatch && !JobOptions().share_devices);
  const Job job(options);
  if (mode == "end-job") end_job(WrongAnswer("as asked"));
  if (mode == "errors") {
    check_errors();
    return 0;
  }
  check_options();
  check_times();
  Runtime runtime;
  check_grids(runtime);
  EXPECT(static_cast<int>(job.placement().size()) == runtime.comm_lane("network").ranks());
} catch (const std::exception& error) {
  end_job(error);
}
