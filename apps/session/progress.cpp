#include "apps/session/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "runnel/core/job/mpi_session.hpp"

namespace runnel::apps {
namespace {

constexpr const char* wipe = "\r\033[K";

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

ProgressLine::~ProgressLine() {
  if (shown_) std::cerr << wipe;
}

void ProgressLine::show(double share_done) {
  if (share_done <= 0) since_start_ = since_shown_ = Stopwatch();
  if (since_shown_.seconds() < 1 || world_rank() != 0 || !(forced_ || on_terminal())) return;
  std::cerr << fmt::format("{}{}: {:.0f}% done, about {:.0f} s left", wipe, label_,
                           100 * share_done,
                           since_start_.seconds() * (1 - share_done) / share_done);
  since_shown_ = Stopwatch();
  shown_ = true;
}

}  // namespace runnel::apps
