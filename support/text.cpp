#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace runnel {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

template <class Number>
std::optional<Number> parse_whole(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  Number value{};
  const char* last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, value);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

}  // namespace

std::string read_file(const std::string& path, std::size_t most_bytes) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw InputError(
        fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }
  if (std::filesystem::is_directory(path)) throw InputError(path + " is a folder, not a file");
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (stream.read(chunk.data(), chunk.size()) || stream.gcount() > 0) {
    text.append(chunk.data(), stream.gcount());
    if (text.size() > most_bytes) {
      throw InputError(fmt::format("{} is larger than the limit of {}", path,
                                   format_bytes(static_cast<double>(most_bytes))));
    }
  }
  return text;
}

LineReader::LineReader(std::string name, std::string_view text)
    : name_(std::move(name)), rest_(text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(name_ + " is binary or UTF-16; save it as plain UTF-8 text");
  }
  take(byte_order_mark);
}

bool LineReader::take(std::string_view prefix) {
  const bool found = rest_.substr(0, prefix.size()) == prefix;
  if (found) rest_.remove_prefix(prefix.size());
  return found;
}

bool LineReader::advance() {
  if (rest_.empty()) return false;
  ++number_;
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  line_.assign(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), ends_line));
  rest_.remove_prefix(line_.size());
  take("\r");
  take("\n");
  for (auto at = line_.find(no_break_space); at != std::string::npos;
       at = line_.find(no_break_space, at)) {
    line_.replace(at, no_break_space.size(), " ");
  }
  return true;
}

std::vector<std::string> LineReader::next_words(char comment) {
  std::vector<std::string> words;
  while (words.empty() && advance()) {
    words = split_words(std::string_view(line_).substr(0, line_.find(comment)));
  }
  return words;
}

std::string LineReader::place() const {
  return fmt::format("{}:{}", name_, std::max<std::size_t>(number_, 1));
}

void LineReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place(), cause));
}

Index LineReader::integer(std::string_view word, std::string_view what, Index least,
                          Index most) const {
  const auto value = parse_integer(word);
  if (!value) fail(fmt::format("expected a whole number for {}, but found '{}'", what, word));
  if (*value < least || *value > most) {
    fail(fmt::format("{} must be from {} to {}, not {}", what, least, most, *value));
  }
  return *value;
}

double LineReader::real(std::string_view word, std::string_view what) const {
  const auto value = parse_real(word);
  if (!value) fail(fmt::format("expected a number for {}, but found '{}'", what, word));
  return *value;
}

TextFile TextFile::from_text(std::string name, std::string_view text) {
  LineReader reader(name, text);
  TextFile file{std::move(name), {}};
  while (reader.advance()) file.lines.push_back(reader.line());
  return file;
}

std::string TextFile::text() const {
  std::string joined;
  for (const std::string& line : lines) joined += line + '\n';
  return joined;
}

std::string TextFile::locate(std::size_t line, std::string_view cause) const {
  return fmt::format("{}:{}: {}", name, line, cause);
}

void TextFile::fail(std::size_t line, std::string_view cause) const {
  throw InputError(locate(line, cause));
}

std::vector<std::string> split_words(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  std::vector<std::string> words;
  for (const auto* end = line.begin();;) {
    const auto* begin = std::find_if_not(end, line.end(), is_blank);
    if (begin == line.end()) return words;
    end = std::find_if(begin, line.end(), is_blank);
    words.emplace_back(begin, end);
  }
}

std::string lower_case(std::string word) {
  for (char& c : word) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return word;
}

std::optional<Index> parse_integer(std::string_view word) { return parse_whole<Index>(word); }

std::optional<double> parse_real(std::string_view word) {
  std::string spelling(word);
  std::replace_if(
      spelling.begin(), spelling.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');
  const auto value = parse_whole<double>(spelling);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.1f} {}", bytes, units[unit]);
}

}  // namespace runnel
