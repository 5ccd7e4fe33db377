#include "runnel/md/input/lammps/variables.hpp"

#include <fmt/printf.h>

#include "runnel/md/input/lammps/script.hpp"
#include "runnel/md/model/expression.hpp"

namespace runnel::md::internal {
namespace {

constexpr int longest_chain_of_variables = 32;
constexpr std::size_t longest_command = std::size_t{64} << 10;

void require_short(const std::string& command) {
  if (command.size() <= longest_command) return;
  throw InputError("the command is longer than the limit of " + format_bytes(longest_command));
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

std::string Variables::Variable::text_of_turn() const {
  return style == "index" ? values[turns.begin] : fmt::format("{:0{}}", turns.begin, digits);
}

void Variables::define(const std::string& name, const std::string& style, const std::string& text) {
  Variable& variable = variables_.try_emplace(name, Variable{style, text}).first->second;
  if (variable.style != style)
    throw InputError(fmt::format("variable {} already has the style {}", name, variable.style));
  variable = {style, text, has_guessed};
}

void Variables::define_index(const std::string& name, std::vector<std::string> values) {
  const Range turns{0, static_cast<Index>(values.size())};
  variables_.try_emplace(name,
                         Variable{"index", values.front(), has_guessed, std::move(values), turns});
}

void Variables::define_loop(const std::string& name, Range numbers, bool is_padded) {
  Variable variable{"loop", "", has_guessed, {}, numbers};
  variable.digits = is_padded ? std::to_string(numbers.end - 1).size() : 1;
  variable.text = variable.text_of_turn();
  variables_.try_emplace(name, variable);
}

bool Variables::advance(const std::string& name) {
  if (find(name).turns.empty()) throw InputError(name + " is not an index or loop variable");
  Variable& variable = variables_.at(name);
  if (++variable.turns.begin == variable.turns.end) {
    remove(name);
    return false;
  }
  variable.text = variable.text_of_turn();
  return true;
}

const Variables::Variable& Variables::find(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end())
    throw MissingPrerequisite(fmt::format("variable {} is not defined", name));
  has_guessed = has_guessed || found->second.is_guess;
  return found->second;
}

double Variables::evaluate_formula(const std::string& formula) const {
  Met met;
  return evaluate_formula(formula, met, 0);
}

double Variables::evaluate_formula(const std::string& formula, Met& met, int depth) const try {
  return evaluate(formula, [&](const std::string& reference) {
    const auto name = variable_named_by(reference);
    return name ? value_of(*name, met, depth + 1) : keyword_value(reference);
  });
} catch (const ArithmeticError&) {
  if (!forgives_arithmetic) throw;
  return 1;
}

double Variables::value_of(const std::string& name, Met& met, int depth) const {
  const Variable& variable = find(name);
  if (variable.style != "equal") {
    if (const auto value = parse_real(variable.text)) return *value;
    throw InputError(fmt::format("variable {} is '{}', not a number", name, variable.text));
  }
  if (depth > longest_chain_of_variables) {
    throw InputError(fmt::format("variable {} ends a chain of more than {} variables", name,
                                 longest_chain_of_variables));
  }
  const auto [known, is_new] = met.try_emplace(name);
  std::optional<double>& value = known->second;
  if (is_new) value = evaluate_formula(variable.text, met, depth);
  if (!value) throw InputError(fmt::format("variable {} depends on itself", name));
  return *value;
}

// The numbers of digits are LAMMPS's, since a rounded value goes on into the physics.
std::string Variables::substitute(const std::string& text, bool in_quotes_too) const {
  require_short(text);
  std::string result;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    quote = quote_after(quote, text[i]);
    if (text[i] != '$' || (quote != 0 && !in_quotes_too) || i + 1 == text.size()) {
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
      const std::string format =
          to_number_format(colon == std::string::npos ? "%.20g" : inner.substr(colon + 1));
      result += fmt::sprintf(format, evaluate_formula(inner.substr(0, colon)));
    } else if (const Variable& variable = find(inner); variable.style == "equal") {
      result += fmt::format("{:.15g}", evaluate_formula(variable.text));
    } else {
      result += variable.text;
    }
    require_short(result);
  }
  return result;
}

}  // namespace runnel::md::internal
