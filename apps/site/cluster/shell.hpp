// Writing and running bash.
#pragma once

#include "apps/site/cluster/words.hpp"

namespace runnel::site::cluster {

/// Quotes a word so that bash reads it back unchanged, whatever it holds.
std::string shell_word(std::string_view word);
std::string shell_words(const Words& words);

struct Reply {
  int code = 0;      ///< After a signal, it is 128 plus the signal's number.
  std::string text;  ///< It holds both the standard output and the standard error.
};

Reply run_bash(const std::string& script);

/// Returns the script's output. If it fails, throws an EnvironmentError that names `program`.
std::string output_of(const std::string& script, std::string_view program);

bool is_installed(std::string_view program);

/// Shortens the text to one line, so that it can be quoted in a message.
std::string one_line(std::string_view text);

// These write lines of bash for Lmod or Environment Modules, which exit with 3 on a failure.

/// Unloads all modules and loads a profile's, which may lack their versions.
std::string load_modules(const Words& modules);

/// Loads a build's modules from the folders that they were found in, and checks that exactly these
/// versions are then loaded.
std::string restore_modules(const Words& modules, const Words& folders);

}  // namespace runnel::site::cluster
