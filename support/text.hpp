// Reading text files as people save them, with errors that name the file and the line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/index.hpp"

namespace runnel {

/// Throws InputError if the file cannot be read.
std::string read_file(const std::string& path);

/// A file's lines, free of a byte-order mark and line ends, with no-break spaces made plain.
struct TextFile {
  std::string name;
  std::vector<std::string> lines;

  static TextFile from_text(std::string name, std::string_view text);

  /// "name:line: cause", for a line counted from 1.
  std::string locate(std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
};

std::vector<std::string> split_words(std::string_view line);

/// The value of the whole word, in any locale; nothing if it is not one or is out of range.
std::optional<Index> parse_integer(std::string_view word);
/// As above, for finite reals, with `e` or Fortran's `d` before the exponent.
std::optional<double> parse_real(std::string_view word);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace runnel
