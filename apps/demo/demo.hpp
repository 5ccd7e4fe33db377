// The command `runnel demo`: each mini-app once, at a size that shows the device, and a table.
#pragma once

#include "apps/session/session.hpp"

namespace runnel::apps {

void run_demo(Session& session);

}  // namespace runnel::apps
