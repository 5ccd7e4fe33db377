// The operations that the probes time. Each result can be checked.
#pragma once

#include <functional>
#include <optional>

#include "runnel/core/runtime.hpp"

namespace runnel::apps {

struct Exercise {
  /// Wipes the result, and waits.
  std::function<void()> clear;
  /// Does the operation so many times, and waits.
  std::function<void(Index count)> run;
  /// Whether the result of that run is right.
  std::function<bool(Index count)> check;
};

/// C = A B, for random square matrices.
Exercise gemm_exercise(Runtime& runtime, Index side);
/// a = b + 3 c.
Exercise triad_exercise(Runtime& runtime, Index length);
/// Between pinned memory and the device.
Exercise upload_exercise(Runtime& runtime, Index length);
Exercise download_exercise(Runtime& runtime, Index length);
/// A kernel of one thread, which depends on the one before.
Exercise launch_exercise(Runtime& runtime);

/// The ranks that this one sends to, and receives from.
struct Peers {
  std::optional<int> to;
  std::optional<int> from;
};

// These are collective. Messages go from one device's memory to another's, as the mini-apps' do.

/// A round trip: the receiver sends the message back.
Exercise ping_pong_exercise(Runtime& runtime, Peers peers, Index length);
/// A message that awaits no reply.
Exercise stream_exercise(Runtime& runtime, Peers peers, Index length);

}  // namespace runnel::apps
