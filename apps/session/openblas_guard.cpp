// As it loads, OpenBLAS maps a buffer for each of its threads. If `ulimit -v` forbids that, it
// tries again for ever, and the job hangs before main without a word. This file turns that hang
// into a message. It runs before any library has started, so it cannot use getenv, streams or
// exceptions.
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "runnel/backends/blas.hpp"
#include "runnel/support/error.hpp"

/// Says how OpenBLAS is threaded. The function is null if the BLAS is another one.
extern "C" [[gnu::weak]] int openblas_get_parallel();

namespace runnel::apps {
namespace {

enum Threading { none, pthreads, openmp };

int count_in(char** environment, std::string_view prefix, int otherwise) {
  for (; *environment != nullptr; ++environment) {
    const std::string_view entry = *environment;
    if (entry.substr(0, prefix.size()) != prefix) continue;
    int count = 0;
    std::from_chars(entry.data() + prefix.size(), entry.data() + entry.size(), count);
    if (count > 0) return count;
  }
  return otherwise;
}

int openblas_threads(char** environment) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  int threads = count_in(environment, "OMP_NUM_THREADS=", cores);
  if (openblas_get_parallel() == pthreads) {
    threads = count_in(environment, "OPENBLAS_NUM_THREADS=", threads);
  }
  return std::min(threads, cores);
}

void require_room_for_openblas(int /*argc*/, char** /*argv*/, char** environment) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  if (openblas_get_parallel == nullptr || openblas_get_parallel() == none) return;
  const int buffers = openblas_threads(environment) + 1;  // The calling thread needs one too.
  const std::size_t bytes = backend::openblas_buffer_bytes * buffers;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room != MAP_FAILED && munmap(room, bytes) == 0) return;
  constexpr std::string_view message =
      "runnel: error: OpenBLAS needs 128 MiB for each thread; raise ulimit -v, or lower "
      "OMP_NUM_THREADS\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(ExitCode::environment));
}

// If this pointer were const, hipcc would put a copy of it on the device.
[[gnu::used, gnu::section(".preinit_array")]] auto before_any_library = &require_room_for_openblas;

}  // namespace
}  // namespace runnel::apps
