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

}  // namespace runnel::site::cluster
