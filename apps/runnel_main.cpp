#include "apps/cli/command_line.hpp"
#include "runnel/support/memory.hpp"

int main(int argc, char** argv) {
  runnel::explain_failed_allocations();
  return runnel::apps::run_command({argv + 1, argv + argc});
}
