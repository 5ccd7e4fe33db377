#include "runnel/core/job/mpi_session.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <numeric>

#include "runnel/support/error.hpp"

namespace runnel {

MpiSession::MpiSession() : owns_mpi_(!internal::mpi_is_running()) {
  if (!owns_mpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) {
    std::cerr << "runnel: warning: this MPI was built for programs without threads\n";
  }
}

MpiSession::~MpiSession() {
  if (!owns_mpi_) return;
  int ranks = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // MPI_Finalize would wait for ranks that may be waiting for this one. Leaving without it makes
  // the launcher end them.
  if (std::uncaught_exceptions() == 0 || ranks == 1) MPI_Finalize();
}

PlaceInCommunicator place_in(MPI_Comm communicator) {
  internal::require_communicator(communicator);
  PlaceInCommunicator place{};
  MPI_Comm_rank(communicator, &place.rank);
  MPI_Comm_size(communicator, &place.ranks);
  return place;
}

int world_rank() { return internal::mpi_is_running() ? place_in(MPI_COMM_WORLD).rank : 0; }

int world_size() { return internal::mpi_is_running() ? place_in(MPI_COMM_WORLD).ranks : 1; }

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void end_job(const std::exception& error) {
  std::cout.flush();
  std::cerr << fmt::format("runnel: error on rank {} ({}): {}\n", world_rank(), host_name(),
                           error.what());
  const auto code = static_cast<int>(exit_code_of(error));
  if (world_size() > 1) MPI_Abort(MPI_COMM_WORLD, code);
  std::_Exit(code);
}

bool internal::mpi_is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

void internal::require_communicator(MPI_Comm communicator) {
  if (mpi_is_running() && communicator != MPI_COMM_NULL) return;
  throw UsageError("messages need a running MPI, and a communicator that is not null");
}

std::vector<std::string> internal::all_gather(const std::string& text, MPI_Comm communicator) {
  const int ranks = place_in(communicator).ranks;
  const auto length = static_cast<int>(text.size());
  std::vector<int> lengths(ranks);
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, communicator);
  std::vector<int> starts(ranks + 1, 0);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  std::string joined(starts.back(), '\0');
  MPI_Allgatherv(text.data(), length, MPI_CHAR, joined.data(), lengths.data(), starts.data(),
                 MPI_CHAR, communicator);
  std::vector<std::string> texts(ranks);
  for (int rank = 0; rank < ranks; ++rank) texts[rank] = joined.substr(starts[rank], lengths[rank]);
  return texts;
}

std::string internal::broadcast(std::string text, MPI_Comm communicator) {
  std::uint64_t length = text.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, 0, communicator);
  text.resize(length);
  constexpr std::uint64_t chunk = 1 << 30;
  for (std::uint64_t sent = 0; sent < length; sent += chunk) {
    MPI_Bcast(&text[sent], static_cast<int>(std::min(chunk, length - sent)), MPI_CHAR, 0,
              communicator);
  }
  return text;
}

}  // namespace runnel
