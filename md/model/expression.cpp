#include "runnel/md/model/expression.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "runnel/support/strings.hpp"

namespace runnel::md::internal {
namespace {

/// LAMMPS rounds -2.5 to -2.
double round_half_up(double x) { return x - std::floor(x) >= 0.5 ? std::ceil(x) : std::floor(x); }

constexpr int deepest_nesting = 100;

using Function = double (*)(double);

const std::map<std::string, Function>& functions() {
  static const std::map<std::string, Function> table{
      {"sqrt", std::sqrt}, {"exp", std::exp},     {"ln", std::log},        {"log", std::log10},
      {"abs", std::fabs},  {"sin", std::sin},     {"cos", std::cos},       {"tan", std::tan},
      {"ceil", std::ceil}, {"floor", std::floor}, {"round", round_half_up}};
  return table;
}

/// As in LAMMPS, a sign binds tighter than ^, and ^ groups to the left.
class Parser {
 public:
  Parser(std::string_view formula, const std::function<double(const std::string&)>& value_of)
      : formula_(formula), rest_(formula), value_of_(value_of) {}

  double whole() {
    const double value = sum();
    if (!rest_.empty()) fail(fmt::format("unexpected '{}'", rest_));
    if (divided_by_zero_) fail<ArithmeticError>("division by zero");
    if (!std::isfinite(value)) fail<ArithmeticError>("the value is not finite");
    return value;
  }

 private:
  double sum() {
    double value = product();
    while (const char sign = take("+-")) value += sign == '+' ? product() : -product();
    return value;
  }

  double product() {
    double value = power();
    while (const char sign = take("*/%")) {
      const double operand = power();
      if (sign != '*' && operand == 0) divided_by_zero_ = true;
      value = sign == '*'   ? value * operand
              : sign == '/' ? value / operand
                            : std::fmod(value, operand);
    }
    return value;
  }

  double power() {
    double value = operand();
    while (take("^") != 0) value = std::pow(value, operand());
    return value;
  }

  double operand() {
    if (++depth_ > deepest_nesting) fail("it is nested too deeply");
    const double value = take("-") != 0 ? -operand() : take("(") != 0 ? bracketed() : leaf();
    --depth_;
    return value;
  }

  double bracketed() {
    const double value = sum();
    if (take(")") == 0) fail("a ')' is missing");
    return value;
  }

  // This, `take` and `fail` stay out of line, so that deep brackets take little of the stack.
  [[gnu::noinline]] double leaf() {
    const auto is_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_.front())) == 0)
      return number();
    std::string name;
    for (; !rest_.empty() && is_name(rest_.front()); rest_.remove_prefix(1)) name += rest_.front();
    if (name == "PI") return M_PI;
    if (take("(") == 0) return value_of_(name);
    const auto function = functions().find(name);
    if (function == functions().end()) fail(fmt::format("'{}' is not supported", name));
    return function->second(bracketed());
  }

  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) fail(fmt::format("expected a number at '{}'", rest_));
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  /// The next character if it is one of these, and otherwise 0.
  [[gnu::noinline]] char take(std::string_view choices) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    if (rest_.empty() || choices.find(rest_.front()) == std::string_view::npos) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  template <class Kind = InputError>
  [[noreturn, gnu::noinline]] void fail(std::string_view cause) const {
    throw Kind(fmt::format("in the formula '{}', {}", formula_, cause));
  }

  std::string_view formula_;
  std::string_view rest_;
  const std::function<double(const std::string&)>& value_of_;
  int depth_ = 0;
  bool divided_by_zero_ = false;
};

}  // namespace

double evaluate(std::string_view formula,
                const std::function<double(const std::string&)>& value_of) {
  return Parser(formula, value_of).whole();
}

std::optional<std::string> variable_named_by(const std::string& reference) {
  constexpr std::string_view prefix = "v_";
  if (!starts_with(reference, prefix)) return std::nullopt;
  return reference.substr(prefix.size());
}

}  // namespace runnel::md::internal
