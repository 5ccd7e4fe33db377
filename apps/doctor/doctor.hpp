#pragma once

#include "apps/session/session.hpp"

namespace runnel::apps {

/// Examines every rank, and throws EnvironmentError if a run would fail.
void run_doctor(const SessionOptions& options);

}  // namespace runnel::apps
