// The syntax of LAMMPS's input language: lines, quotes, words and the numbers in them.
#pragma once

#include <string>
#include <vector>

#include "runnel/md/model/system.hpp"
#include "runnel/support/text.hpp"

namespace runnel::md::internal {

struct ScriptLine {
  std::size_t number;
  std::string text;
};

/// Joins lines that end in `&`, and drops comments and blank lines.
std::vector<ScriptLine> logical_lines(const TextFile& file);

/// Gives the quote that is open after `c`, from the one that was open before it. 0 is none.
inline char quote_after(char open, char c) {
  if (open != 0) return c == open ? '\0' : open;
  return c == '"' || c == '\'' ? c : '\0';
}

// These bounds keep an input's numbers finite through all that is computed from them. No units make
// a length, a mass or an energy nearly as small or as large.
inline constexpr double smallest_quantity = 1e-30;
inline constexpr double largest_quantity = 1e30;

// These throw InputError.
double to_quantity(std::string_view word, std::string_view what);
double to_positive_quantity(std::string_view word, std::string_view what);
void require_sound_length(const Box& box, int axis);
/// Returns the word if it is a printf format for one real number, such as "%14.6f".
std::string to_number_format(const std::string& word);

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
  double real(std::string_view what) { return to_quantity(word(what), what); }
  double non_negative(std::string_view what);
  double positive(std::string_view what) { return to_positive_quantity(word(what), what); }
  /// `2`, `*`, `2*`, `*3` or `2*3`, as types counted from 0.
  Range types(int count, const std::string& of = "atom");
  bool next_is_number() const { return !done() && parse_real(words_[next_]); }
  void skip_rest() { next_ = words_.size(); }
  void require_done() const;

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

}  // namespace runnel::md::internal
