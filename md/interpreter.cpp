#include "md/interpreter.hpp"

#include <fmt/format.h>

#include "md/commands.hpp"

namespace runnel::md {
namespace {

void variable(ScriptState& state, Words& words) {
  const std::string name = words.word("the name");
  const std::string style = words.choice("the style", {"index", "equal", "string"});
  state.variables.define(name, style, words.word("the value"));
  if (style == "index") words.skip_rest();  // Without `next`, only the first value is ever used.
}

void print(ScriptState& state, Words& words) {
  state.print(state.variables.substitute(words.word("the text"), true));
}

/// For the commands that only tune LAMMPS's own speed.
void ignore(ScriptState& /*state*/, Words& words) { words.skip_rest(); }

const Commands& all_commands() {
  static const Commands commands = [] {
    Commands all{{"variable", variable},
                 {"print", print},
                 {"package", ignore},
                 {"suffix", ignore},
                 {"newton", ignore}};
    all.merge(setup_commands());
    all.merge(run_commands());
    return all;
  }();
  return commands;
}

ScriptState initial_state(const Script& script, const Hooks* hooks) {
  ScriptState state;
  state.hooks = hooks;
  for (const auto& [name, value] : script.variables) state.variables.define(name, "index", value);
  return state;
}

void execute(ScriptState& state, const ScriptLine& line) {
  Words words(state.variables.substitute(line.text));
  if (words.done()) return;
  const auto command = all_commands().find(words.word("the command"));
  if (command == all_commands().end()) throw InputError("this command is not supported");
  command->second(state, words);
  words.require_done();
}

}  // namespace

double Demand::device_bytes() const {
  constexpr double bytes_per_atom = 280;
  constexpr double bytes_per_neighbor = 2.6;
  return static_cast<double>(atoms) * (bytes_per_atom + bytes_per_neighbor * mean_neighbors);
}

double Demand::host_bytes() const {
  constexpr double bytes_per_atom = 130;
  return static_cast<double>(atoms) * bytes_per_atom;
}

Demand check_script(const Script& script) {
  ScriptState state = initial_state(script, nullptr);
  std::vector<std::string> problems;
  for (const ScriptLine& line : logical_lines(script.file)) {
    const auto report = [&](const InputError& error) {
      problems.push_back(script.file.locate(
          line.number, fmt::format("{}: {}", split_words(line.text).front(), error.what())));
    };
    try {
      execute(state, line);
    } catch (const MissingPrerequisite& error) {
      if (problems.empty()) report(error);
    } catch (const InputError& error) {
      report(error);
    }
  }
  if (!problems.empty()) throw InputError(fmt::format("{}", fmt::join(problems, "\n")));
  return state.demand;
}

void run_script(const Script& script, const Hooks& hooks) {
  ScriptState state = initial_state(script, &hooks);
  for (const ScriptLine& line : logical_lines(script.file)) execute(state, line);
}

}  // namespace runnel::md
