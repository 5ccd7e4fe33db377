#pragma once

#include "runnel/support/index.hpp"

namespace runnel {

/// What a rank's runtime has done. These counts are the same on any machine, so tests can assert
/// them where times would be noise.
struct Costs {
  Index host_waits = 0;  ///< Calls of `wait`, `drain`, `upload` and `download`.
  Index launches = 0;    ///< Kernels and BLAS calls, made through a DeviceContext.
  Index messages = 0;    ///< Sends, and collectives that this rank took part in.
  Index bytes_sent = 0;
  Index bytes_received = 0;

  Costs since(const Costs& earlier) const {
    return {host_waits - earlier.host_waits, launches - earlier.launches,
            messages - earlier.messages, bytes_sent - earlier.bytes_sent,
            bytes_received - earlier.bytes_received};
  }
};

}  // namespace runnel
