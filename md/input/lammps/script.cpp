#include "runnel/md/input/lammps/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/support/files/numbers.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::md::internal {
namespace {

constexpr const char* blanks = " \t\v\f\n";
constexpr std::string_view triple_quote = R"(""")";

std::string without_comment(const std::string& line) {
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    quote = quote_after(quote, line[i]);
    if (line[i] == '#' && quote == 0) return line.substr(0, i);
  }
  return line;
}

bool ends_within_triple_quotes(const std::string& line, bool began_within) {
  for (std::size_t at = 0; (at = line.find(triple_quote, at)) != std::string::npos; at += 3)
    began_within = !began_within;
  return began_within;
}

std::string not_among(std::string_view what, const std::string& word,
                      const Words::Choices& supported) {
  const std::string refusal = fmt::format("{} '{}' is not supported", what, word);
  return supported.empty() ? refusal
                           : fmt::format("{} (only: {})", refusal, fmt::join(supported, ", "));
}

bool is_among(const std::string& word, const Words::Choices& choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

}  // namespace

std::vector<ScriptLine> logical_lines(const TextFile& file) {
  std::vector<ScriptLine> lines;
  for (std::size_t next = 0; next < file.lines.size();) {
    ScriptLine line{next + 1, ""};
    bool is_quoted = false;
    for (bool continues = true; (continues || is_quoted) && next < file.lines.size();) {
      is_quoted = ends_within_triple_quotes(file.lines[next], is_quoted);
      line.text += file.lines[next++];
      const auto last = line.text.find_last_not_of(blanks);
      continues = last != std::string::npos && line.text[last] == '&';
      if (continues) line.text.erase(last);
      if (!continues && is_quoted) line.text += '\n';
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

void add_label(TypeLabels& labels, const std::string& label, int type) {
  if (label.empty() || has_part("0123456789*#", label.substr(0, 1)) ||
      label.find_first_of(" \t\n#") != std::string::npos)
    throw InputError("'" + label + "' cannot be a label: it must be a word that is not a number");
  if (const auto known = labels.find(label); known != labels.end() && known->second != type)
    throw InputError(fmt::format("{} is already the label of type {}", label, known->second + 1));
  const auto old = std::find_if(labels.begin(), labels.end(),
                                [&](const auto& entry) { return entry.second == type; });
  if (old != labels.end()) labels.erase(old);
  labels[label] = type;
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
    const std::size_t quotes = line.compare(start, 3, triple_quote) == 0 ? 3
                               : quote_after(0, line[start]) != 0        ? 1
                                                                         : 0;
    const auto end = quotes > 0 ? line.find(line.substr(start, quotes), start + quotes)
                                : line.find_first_of(blanks, start);
    if (quotes > 0 && end == std::string::npos) throw InputError("a quote is not closed");
    words_.push_back(line.substr(start + quotes, end - start - quotes));
    start = line.find_first_not_of(blanks, end + quotes);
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

std::string Words::choice(std::string_view what, const Choices& supported) {
  std::string text = word(what);
  if (is_among(text, supported)) return text;
  refusals_.add(not_among(what, text, supported));
  return supported.front();
}

std::string Words::style(const Choices& supported) {
  std::string text = without_accelerator_suffix(word("the style"));
  if (is_among(text, supported)) return text;
  throw Unsupported(not_among("the style", text, supported));
}

std::optional<std::string> Words::keyword(const Choices& supported) {
  for (bool is_first = true; !done(); is_first = false) {
    const std::string& text = words_[next_++];
    if (is_among(text, supported)) return text;
    if (is_first) {
      refusals_.add(not_among(supported.empty() ? "the argument" : "the keyword", text, supported));
    } else if (!parse_real(text) && text != "yes" && text != "no") {
      refusals_.add("nor is '" + text + "'");
    }
  }
  return std::nullopt;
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

Point Words::point(std::string_view what) {
  return along_axes<Point>([&](int /*axis*/) { return real(what); });
}

Components Words::components(std::string_view what) {
  return along_axes<Components>(
      [&](int /*axis*/) { return take("NULL") ? std::nullopt : std::optional(real(what)); });
}

Range Words::range(const std::string& what, Index least, Index most) {
  const std::string text = word("one of " + what);
  const auto star = text.find('*');
  const auto bound = [&](const std::string& digits, Index if_absent) {
    return digits.empty() ? if_absent : parse_integer(digits).value_or(least - 1);
  };
  const Index first = bound(text.substr(0, star), least);
  const Index last = star == std::string::npos ? first : bound(text.substr(star + 1), most);
  if (first >= least && first <= last && last <= most) return {first, last + 1};
  throw InputError(fmt::format("'{}' is not among {}, {} to {}", text, what, least, most));
}

Range Words::types(int count, const TypeLabels& labels, const std::string& of) {
  require(count > 0, "a box with " + of + " types");
  if (!done() && labels.count(words_[next_]) > 0) {
    const int type = labels.at(words_[next_++]);
    return {type, type + 1};
  }
  const Range numbers = range("the box's " + of + " types", 1, count);
  return {numbers.begin - 1, numbers.end - 1};
}

int Words::type(int count, const TypeLabels& labels, const std::string& of) {
  const Range chosen = types(count, labels, of);
  if (chosen.size() > 1) throw InputError("'" + words_[next_ - 1] + "' must be a single type");
  return static_cast<int>(chosen.begin);
}

std::vector<std::string> Words::rest() {
  const auto first = static_cast<std::ptrdiff_t>(std::exchange(next_, words_.size()));
  return {words_.begin() + first, words_.end()};
}

void Words::require_done() {
  keyword({});
  refusals_.throw_if_any();
}

}  // namespace runnel::md::internal
