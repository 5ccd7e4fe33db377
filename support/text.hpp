// Reading text files as people save them, with errors that name the file and the line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runnel/support/error.hpp"
#include "runnel/support/index.hpp"

namespace runnel {

inline constexpr std::size_t largest_input_file = std::size_t{64} << 20;
/// For files that list a matrix's entries or a system's atoms.
inline constexpr std::size_t largest_data_file = std::size_t{16} << 30;

/// Throws InputError if the file cannot be read.
std::string read_file(const std::string& path, std::size_t most_bytes = largest_input_file);

/// Hands out a text's lines, free of a byte-order mark and line ends, with no-break spaces made
/// plain. The text must outlive it.
class LineReader {
 public:
  LineReader(std::string name, std::string_view text);

  /// False at the end of the text.
  bool advance();
  /// Moves to the next line with words before any `comment` sign. None at the end of the text.
  std::vector<std::string> next_words(char comment);
  const std::string& line() const { return line_; }
  /// "name:line" of the current line.
  std::string place() const;

  // These throw InputError with the file, the current line and the cause.
  [[noreturn]] void fail(std::string_view cause) const;
  Index integer(std::string_view word, std::string_view what, Index least, Index most) const;
  double real(std::string_view word, std::string_view what) const;

 private:
  bool take(std::string_view prefix);

  std::string name_;
  std::string_view rest_;
  std::string line_;
  std::size_t number_ = 0;
};

/// All the lines that a LineReader gives.
struct TextFile {
  std::string name;
  std::vector<std::string> lines;

  static TextFile from_text(std::string name, std::string_view text);
  std::string text() const;

  /// "name:line: cause", for a line counted from 1.
  std::string locate(std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
};

std::vector<std::string> split_words(std::string_view line);

std::string lower_case(std::string word);

/// The value of the whole word, in any locale; nothing if it is not one or is out of range.
std::optional<Index> parse_integer(std::string_view word);
/// As above, for finite reals, with `e` or Fortran's `d` before the exponent.
std::optional<double> parse_real(std::string_view word);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace runnel
