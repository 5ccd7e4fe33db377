// `runnel hpl` under the name that sites' scripts call.
#include "apps/cli/command_line.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> arguments{"hpl"};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  return runnel::apps::run_command(arguments);
}
