#pragma once

#include "runnel/md/simulation.hpp"

namespace runnel::md {

enum class Writing { replace, append };

/// What a script needs from the program that runs it. Every rank makes every call.
struct Hooks {
  std::function<void(const std::string&)> print;
  /// It must call `md::run` with these options, which print and dump.
  std::function<void(System&, Index steps, const RunOptions&)> run;
  /// Only the rank that writes need ask for the text.
  std::function<void(const std::string& file, const std::function<std::string()>& text, Writing)>
      write;
};

}  // namespace runnel::md
