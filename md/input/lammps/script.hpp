// The syntax of LAMMPS's input language: lines, quotes and words.
#pragma once

#include <string>
#include <vector>

#include "runnel/support/text.hpp"

namespace runnel::md::internal {

struct ScriptLine {
  std::size_t number;
  std::string text;
};

/// Joins lines that end in `&`, and drops comments and blank lines.
std::vector<ScriptLine> logical_lines(const TextFile& file);

/// Follows a line character by character.
class Quotes {
 public:
  bool inside() const { return open_ != 0; }
  void see(char c) {
    if (c == open_) {
      open_ = 0;
    } else if (!inside() && (c == '"' || c == '\'')) {
      open_ = c;
    }
  }

 private:
  char open_ = 0;
};

/// A command's words, taken one after another. Every method throws InputError.
class Words {
 public:
  explicit Words(const std::string& line);

  bool done() const { return next_ == words_.size(); }
  std::string word(std::string_view what);
  /// Takes the next word only if it is this one.
  bool take(std::string_view keyword);
  /// The next word, which must be one of those that are supported.
  std::string choice(std::string_view what, const std::vector<std::string>& supported);
  /// The same, without any accelerator suffix.
  std::string style(const std::vector<std::string>& supported);
  bool yes_or_no(std::string_view what);
  Index integer(std::string_view what, Index least, Index most);
  double real(std::string_view what);
  double non_negative(std::string_view what);
  double positive(std::string_view what);
  /// `2`, `*`, `2*`, `*3` or `2*3`, as types counted from 0.
  Range types(int count);
  void skip_rest() { next_ = words_.size(); }
  void require_done() const;

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

}  // namespace runnel::md::internal
