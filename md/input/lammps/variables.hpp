// The variables of a LAMMPS script.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace runnel::md::internal {

class Variables {
 public:
  /// Gives formulas the thermo keywords, and throws InputError for other names.
  std::function<double(const std::string&)> keyword_value;
  /// Once formulas have been given stand-ins for results, their arithmetic proves nothing.
  bool forgives_arithmetic = false;

  /// An index variable keeps its first value, which is how `-var` overrides a script's.
  void define(const std::string& name, const std::string& style, const std::string& text);

  /// Replaces `$x`, `${name}` and `$(formula)`; within quotes only if `in_quotes_too`.
  std::string substitute(const std::string& text, bool in_quotes_too = false) const;
  double evaluate_formula(const std::string& formula) const;

 private:
  struct Variable {
    std::string style;
    std::string text;
  };

  /// The variables that one formula has met. One that is still being worked out has no value.
  using Met = std::map<std::string, std::optional<double>>;

  const Variable& find(const std::string& name) const;
  double evaluate_formula(const std::string& formula, Met& met, int depth) const;
  double value_of(const std::string& name, Met& met, int depth) const;

  std::map<std::string, Variable> variables_;
};

}  // namespace runnel::md::internal
