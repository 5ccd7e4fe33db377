// `runnel hpl` under the name that sites' scripts call.
#include "apps/cli/command_line.hpp"
#include "runnel/support/memory.hpp"

int main(int argc, char** argv) {
  runnel::explain_failed_allocations();
  std::vector<std::string> arguments{"hpl"};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  return runnel::apps::run_command(arguments);
}
