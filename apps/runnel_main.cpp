#include "apps/cli/command_line.hpp"

int main(int argc, char** argv) { return runnel::apps::run_command({argv + 1, argv + argc}); }
