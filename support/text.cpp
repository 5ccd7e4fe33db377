#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace runnel {
namespace {

constexpr std::size_t largest_file = std::size_t{64} << 20;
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

std::string read_file(const std::string& path) {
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
    if (text.size() > largest_file) throw InputError(path + " is larger than the limit of 64 MiB");
  }
  return text;
}

TextFile TextFile::from_text(std::string name, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(name + " is binary or UTF-16; save it as plain UTF-8 text");
  }
  const auto take = [&text](std::string_view prefix) {
    const bool found = text.substr(0, prefix.size()) == prefix;
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  TextFile file{std::move(name), {}};
  take(byte_order_mark);
  while (!text.empty()) {
    std::string& line = file.lines.emplace_back();
    while (!text.empty() && !take("\r\n") && !take("\n") && !take("\r")) {
      if (take(no_break_space)) {
        line += ' ';
      } else {
        line += text.front();
        text.remove_prefix(1);
      }
    }
  }
  return file;
}

std::string TextFile::locate(std::size_t line, std::string_view cause) const {
  return fmt::format("{}:{}: {}", name, line, cause);
}

void TextFile::fail(std::size_t line, std::string_view cause) const {
  throw InputError(locate(line, cause));
}

std::vector<std::string> split_words(std::string_view line) {
  std::istringstream stream{std::string(line)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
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
