#pragma once

#include <string>
#include <vector>

#include "apps/session/session.hpp"

namespace runnel::apps {

struct SuiteArguments {
  std::string size;  ///< Empty leaves it to the cases.
  std::string folder;
  std::vector<std::string> cases;
  std::string kernels = "both";
  int repeats = 5;
  bool list = false;
};

void run_suite(Session& session, const SuiteArguments& arguments);
void run_probes(Session& session, const SuiteArguments& arguments);

}  // namespace runnel::apps
