#include "apps/session/gpu_aware.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

#include "apps/session/environment.hpp"
#include "runnel/core/comm/ring_check.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel::apps {
namespace {

/// While it lives, a crash prints these words and ends the process as an environment's fault.
class LastWords {
 public:
  explicit LastWords(const std::string& message) {
    std::cout.flush();
    words = fmt::format("runnel: error on rank {} ({}): {}\n", world_rank(), host_name(), message);
    // All ranks crash together. The launcher ends the others once rank 0 has spoken.
    seconds_to_wait = world_rank() == 0 ? 0 : 5;
    struct sigaction action {};
    action.sa_handler = speak;
    for (std::size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &action, &before_[i]);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords() {
    for (std::size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &before_[i], nullptr);
  }

 private:
  static void speak(int /*signal*/) {
    sleep(seconds_to_wait);
    [[maybe_unused]] const auto written = write(STDERR_FILENO, words.data(), words.size());
    _exit(static_cast<int>(ExitCode::environment));
  }

  static constexpr std::array crashes{SIGSEGV, SIGBUS, SIGABRT};
  static inline std::string words;
  static inline unsigned seconds_to_wait = 0;
  std::array<struct sigaction, crashes.size()> before_{};
};

}  // namespace

void require_gpu_aware_mpi(RuntimeOptions options) {
  // Peer copies would keep the trial from ever reaching MPI on one node.
  options.peer_copies = false;
  options.trace_file.clear();
  Runtime runtime(options);
  const std::string advice = fmt::format(
      "{} cannot send from device memory here. Leave out --gpu-aware-mpi, or load an MPI built "
      "for this GPU toolkit (Cray's also needs MPICH_GPU_SUPPORT_ENABLED=1)",
      software_now().mpi);
  const LastWords on_crash(advice);
  if (!ring_messages_arrive(runtime)) end_job(EnvironmentError(advice));
  internal::barrier(MPI_COMM_WORLD);
}

}  // namespace runnel::apps
