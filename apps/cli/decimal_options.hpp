#pragma once

#include <CLI/CLI.hpp>
#include <cctype>

#include "runnel/support/strings.hpp"

namespace runnel::apps {

/// CLI11 would read 064 as octal, but the scripts of parameter sweeps pad their numbers with zeros.
/// Call this once the commands have all their options.
inline void read_integers_as_decimal(CLI::App& program) {
  const auto without_padding = [](std::string word) {
    while (word[0] == '0' && std::isdigit(static_cast<unsigned char>(word[1])) != 0)
      word.erase(0, 1);
    return word;
  };
  for (CLI::App* command : program.get_subcommands({})) {
    for (CLI::Option* option : command->get_options({})) {
      const std::string type = option->get_type_name();
      if (starts_with(type, "INT") || starts_with(type, "UINT") || starts_with(type, "SIZE")) {
        option->transform(without_padding);
      }
    }
  }
}

}  // namespace runnel::apps
