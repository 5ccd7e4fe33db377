#include "runnel/md/input/lammps/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runnel/support/numbers.hpp"

namespace runnel::md::internal {
namespace {

constexpr const char* blanks = " \t\v\f";

std::string without_comment(const std::string& line) {
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    quote = quote_after(quote, line[i]);
    if (line[i] == '#' && quote == 0) return line.substr(0, i);
  }
  return line;
}

}  // namespace

std::vector<ScriptLine> logical_lines(const TextFile& file) {
  std::vector<ScriptLine> lines;
  for (std::size_t next = 0; next < file.lines.size();) {
    ScriptLine line{next + 1, ""};
    for (bool continues = true; continues && next < file.lines.size();) {
      line.text += file.lines[next++];
      const auto last = line.text.find_last_not_of(blanks);
      continues = last != std::string::npos && line.text[last] == '&';
      if (continues) line.text.erase(last);
    }
    line.text = without_comment(line.text);
    if (line.text.find_first_not_of(blanks) != std::string::npos) lines.push_back(line);
  }
  return lines;
}

double to_quantity(std::string_view word, std::string_view what) {
  const double value = to_real(word, what);
  if (std::abs(value) <= largest_quantity) return value;
  throw InputError(
      fmt::format("{} must be within {} of zero, not {}", what, largest_quantity, value));
}

double to_positive_quantity(std::string_view word, std::string_view what) {
  const double value = to_quantity(word, what);
  if (value >= smallest_quantity) return value;
  throw InputError(
      fmt::format("{} must be positive (at least {}), not {}", what, smallest_quantity, value));
}

void require_sound_length(const Box& box, int axis) {
  if (box.length(axis) >= smallest_quantity && box.length(axis) <= longest_box) return;
  throw InputError(
      fmt::format("the box must have a positive length of at most {:g} along {}, not {}",
                  longest_box, "xyz"[axis], box.length(axis)));
}

std::string to_number_format(const std::string& word) {
  std::string_view rest = word;
  const auto skip = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({rest.find_first_not_of(characters), rest.size(), most});
    rest.remove_prefix(count);
    return count > 0;
  };
  constexpr std::string_view digits = "0123456789";
  const bool opens = skip("%", 1);
  skip("-+ #0", 5);
  skip(digits, 2);
  if (skip(".", 1)) skip(digits, 2);
  skip("l", 1);
  if (!opens || !skip("eEfgG", 1) || !rest.empty()) {
    throw InputError("'" + word + "' is not a format for one real number, such as %14.6f");
  }
  return word;
}

Words::Words(const std::string& line) {
  for (auto start = line.find_first_not_of(blanks); start != std::string::npos;) {
    const bool quoted = line[start] == '"' || line[start] == '\'';
    const auto end = quoted ? line.find(line[start], start + 1) : line.find_first_of(blanks, start);
    if (quoted && end == std::string::npos) throw InputError("a quote is not closed");
    words_.push_back(quoted ? line.substr(start + 1, end - start - 1)
                            : line.substr(start, end - start));
    start = line.find_first_not_of(blanks, quoted ? end + 1 : end);
  }
}

std::string Words::word(std::string_view what) {
  if (done()) throw InputError(fmt::format("{} is missing", what));
  return words_[next_++];
}

bool Words::take(std::string_view keyword) {
  const bool found = !done() && words_[next_] == keyword;
  if (found) ++next_;
  return found;
}

std::string Words::choice(std::string_view what, const std::vector<std::string>& supported) {
  std::string text = word(what);
  if (std::find(supported.begin(), supported.end(), text) != supported.end()) return text;
  throw InputError(
      fmt::format("{} '{}' is not supported (only: {})", what, text, fmt::join(supported, ", ")));
}

std::string Words::style(const std::vector<std::string>& supported) {
  if (!done()) words_[next_] = without_accelerator_suffix(words_[next_]);
  return choice("the style", supported);
}

bool Words::yes_or_no(std::string_view what) {
  const std::string text = choice(what, {"yes", "no", "on", "off", "true", "false"});
  return text == "yes" || text == "on" || text == "true";
}

Index Words::integer(std::string_view what, Index least, Index most) {
  return to_integer(word(what), what, least, most);
}

double Words::non_negative(std::string_view what) {
  const double value = real(what);
  if (value < 0) throw InputError(fmt::format("{} must not be negative", what));
  return value;
}

Range Words::types(int count, const std::string& of) {
  const std::string text = word("the " + of + " type");
  const auto star = text.find('*');
  const auto bound = [&](const std::string& digits, Index if_absent) {
    return digits.empty() ? if_absent : parse_integer(digits).value_or(0);
  };
  const Index first = bound(text.substr(0, star), 1);
  const Index last = star == std::string::npos ? first : bound(text.substr(star + 1), count);
  if (first >= 1 && first <= last && last <= count) return {first - 1, last};
  throw InputError(fmt::format("'{}' is not among the box's {} types, 1 to {}", text, of, count));
}

void Words::require_done() const {
  if (!done()) throw InputError(fmt::format("the argument '{}' is not supported", words_[next_]));
}

}  // namespace runnel::md::internal
