#include "md/input/script.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "md/input/expression.hpp"
#include "md/output/number_format.hpp"
#include "md/pair_settings.hpp"

namespace runnel::md {
namespace {

constexpr const char* blanks = " \t\v\f";
constexpr int longest_chain_of_variables = 20;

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

std::string without_comment(const std::string& line) {
  Quotes quotes;
  for (std::size_t i = 0; i < line.size(); ++i) {
    quotes.see(line[i]);
    if (line[i] == '#' && !quotes.inside()) return line.substr(0, i);
  }
  return line;
}

std::size_t closing_bracket(const std::string& text, std::size_t open) {
  const char closer = text[open] == '(' ? ')' : '}';
  int depth = 0;
  for (std::size_t i = open; i < text.size(); ++i) {
    if (text[i] == text[open]) ++depth;
    if (text[i] == closer && --depth == 0) return i;
  }
  throw InputError(fmt::format("'${}' has no closing '{}'", text[open], closer));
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

void Variables::define(const std::string& name, const std::string& style, const std::string& text) {
  const auto [known, is_new] = variables_.insert({name, {style, text}});
  if (is_new) return;
  if (known->second.style != style) {
    throw InputError(
        fmt::format("variable {} already has the style {}", name, known->second.style));
  }
  if (style != "index") known->second.text = text;
}

const Variables::Variable& Variables::find(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) throw InputError(fmt::format("variable {} is not defined", name));
  return found->second;
}

double Variables::evaluate_formula(const std::string& formula, int depth) const {
  return evaluate(formula, [&](const std::string& reference) {
    if (reference.rfind("v_", 0) != 0) return keyword_value(reference);
    const std::string name = reference.substr(2);
    if (depth > longest_chain_of_variables) {
      throw InputError(fmt::format("variable {} depends on itself", name));
    }
    const Variable& variable = find(name);
    if (variable.style == "equal") return evaluate_formula(variable.text, depth + 1);
    if (const auto value = parse_real(variable.text)) return *value;
    throw InputError(fmt::format("variable {} is '{}', not a number", name, variable.text));
  });
}

// The numbers of digits are LAMMPS's, since a rounded value goes on into the physics.
std::string Variables::substitute(const std::string& text, bool in_quotes_too) const {
  std::string result;
  Quotes quotes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    quotes.see(text[i]);
    if (text[i] != '$' || (quotes.inside() && !in_quotes_too) || i + 1 == text.size()) {
      result += text[i];
      continue;
    }
    const char opener = text[++i];
    std::string inner(1, opener);
    if (opener == '(' || opener == '{') {
      const std::size_t close = closing_bracket(text, i);
      inner = text.substr(i + 1, close - i - 1);
      i = close;
    }
    if (opener == '(') {
      const std::size_t colon = inner.find(':');
      const NumberFormat format(colon == std::string::npos ? "%.20g" : inner.substr(colon + 1));
      result += format(evaluate_formula(inner.substr(0, colon)));
    } else if (const Variable& variable = find(inner); variable.style == "equal") {
      result += fmt::format("{:.15g}", evaluate_formula(variable.text));
    } else {
      result += variable.text;
    }
  }
  return result;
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
  const std::string text = word(what);
  const auto value = parse_integer(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(
      fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
}

double Words::real(std::string_view what) {
  const std::string text = word(what);
  if (const auto value = parse_real(text)) return *value;
  throw InputError(fmt::format("{} must be a number, not '{}'", what, text));
}

double Words::non_negative(std::string_view what) {
  const double value = real(what);
  if (value < 0) throw InputError(fmt::format("{} must not be negative", what));
  return value;
}

double Words::positive(std::string_view what) {
  const double value = real(what);
  if (value <= 0) throw InputError(fmt::format("{} must be positive", what));
  return value;
}

Range Words::types(int count) {
  const std::string text = word("an atom type");
  const auto star = text.find('*');
  const auto bound = [&](const std::string& digits, Index if_absent) {
    return digits.empty() ? if_absent : parse_integer(digits).value_or(0);
  };
  const Index first = bound(text.substr(0, star), 1);
  const Index last = star == std::string::npos ? first : bound(text.substr(star + 1), count);
  if (first >= 1 && first <= last && last <= count) return {first - 1, last};
  throw InputError(fmt::format("'{}' is not among the box's atom types, 1 to {}", text, count));
}

void Words::require_done() const {
  if (!done()) throw InputError(fmt::format("the argument '{}' is not supported", words_[next_]));
}

}  // namespace runnel::md
