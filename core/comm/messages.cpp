#include "runnel/core/comm/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace runnel {

using internal::check_mpi;

void internal::check_mpi(int status, const char* action) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw EnvironmentError(fmt::format("{} failed: {}", action, cause.data()));
}

CommStatistics& CommStatistics::operator+=(const CommStatistics& other) {
  messages += other.messages;
  bytes += other.bytes;
  seconds_in_flight += other.seconds_in_flight;
  for (std::size_t bin = 0; bin < by_size.size(); ++bin) by_size[bin] += other.by_size[bin];
  return *this;
}

CommStatistics CommStatistics::since(const CommStatistics& earlier) const {
  CommStatistics part{messages - earlier.messages, bytes - earlier.bytes,
                      seconds_in_flight - earlier.seconds_in_flight, by_size};
  for (std::size_t bin = 0; bin < by_size.size(); ++bin) part.by_size[bin] -= earlier.by_size[bin];
  return part;
}

CommContext::CommContext(MPI_Comm communicator, std::size_t chunk_bytes)
    : communicator_(communicator), chunk_bytes_(chunk_bytes) {
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &ranks_);
}

// MPI counts in 32 bits. The last chunk is always short, even if empty, so that a receiver notices
// a message that is longer or shorter than it expects.
template <class Post>
void CommContext::in_chunks(std::size_t bytes, Post post) {
  for (std::size_t offset = 0; offset <= bytes; offset += chunk_bytes_) {
    requests_->bytes_expected.push_back(-1);
    MPI_Request& request = requests_->handles.emplace_back(MPI_REQUEST_NULL);
    const auto chunk = static_cast<int>(std::min(chunk_bytes_, bytes - offset));
    check_mpi(post(offset, chunk, &request), "posting a message");
  }
}

void CommContext::require_rank(int rank) const {
  if (rank >= 0 && rank < ranks_) return;
  throw UsageError(fmt::format("there is no rank {} among the lane's {}", rank, ranks_));
}

void CommContext::count(std::size_t bytes) {
  ++statistics_.messages;
  statistics_.bytes += static_cast<Index>(bytes);
  std::size_t bin = 0;
  while (std::size_t{1} << bin < bytes) ++bin;
  ++statistics_.by_size.at(bin);
}

void CommContext::post_send(const void* data, std::size_t bytes, int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  require_rank(peer);
  count(bytes);
  in_chunks(bytes, [&](std::size_t offset, int chunk, MPI_Request* request) {
    return MPI_Isend(static_cast<const char*>(data) + offset, chunk, MPI_BYTE, peer, tag,
                     communicator_, request);
  });
}

void CommContext::post_receive(void* data, std::size_t bytes, int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  require_rank(peer);
  in_chunks(bytes, [&](std::size_t offset, int chunk, MPI_Request* request) {
    requests_->bytes_expected.back() = chunk;
    return MPI_Irecv(static_cast<char*>(data) + offset, chunk, MPI_BYTE, peer, tag, communicator_,
                     request);
  });
}

void CommContext::post_broadcast(void* data, std::size_t bytes, int root) {
  require_rank(root);
  count(bytes);
  in_chunks(bytes, [&](std::size_t offset, int chunk, MPI_Request* request) {
    return MPI_Ibcast(static_cast<char*>(data) + offset, chunk, MPI_BYTE, root, communicator_,
                      request);
  });
}

void CommContext::post_all_reduce(void* data, std::size_t bytes, std::size_t element_bytes,
                                  MPI_Datatype type, Reduction reduction) {
  const std::array<MPI_Op, 3> operations{MPI_SUM, MPI_MIN, MPI_MAX};
  count(bytes);
  in_chunks(bytes, [&](std::size_t offset, int chunk, MPI_Request* request) {
    return MPI_Iallreduce(MPI_IN_PLACE, static_cast<char*>(data) + offset,
                          chunk / static_cast<int>(element_bytes), type,
                          operations[static_cast<int>(reduction)], communicator_, request);
  });
}

}  // namespace runnel
