#include "runnel/md/input/lammps/digest.hpp"

#include <fmt/core.h>

#include <set>

#include "runnel/md/input/lammps/script.hpp"
#include "runnel/md/model/pair_settings.hpp"
#include "runnel/support/hash.hpp"

namespace runnel::md::internal {
namespace {

/// One spelling for 1 and 1.0, for lj/cut and lj/cut/kk, and for a file in any folder.
std::string plain_form(const std::string& word, bool may_be_file) {
  if (const auto number = parse_real(word)) return fmt::format("{:.16e}", *number);
  return may_be_file ? word.substr(word.rfind('/') + 1) : without_accelerator_suffix(word);
}

}  // namespace

std::uint64_t with_command(std::uint64_t digest, const std::string& command) {
  static const std::set<std::string> without_effect{
      "atom_modify",  "dump",      "dump_modify", "newton",    "package",
      "print",        "run_style", "suffix",      "thermo",    "thermo_modify",
      "thermo_style", "undump",    "variable",    "write_data"};
  Words words(command);
  const std::string name = words.word("the command");
  if (without_effect.count(name) > 0) return digest;
  if (name == "fix" || name == "unfix") words.word("the id");
  std::string text = name;
  while (!words.done()) {
    text += ' ' + plain_form(words.word("a word"), name == "read_data" || name == "pair_coeff");
  }
  for (const unsigned char byte : text + '\n') digest = mix_bits(digest ^ byte);
  return digest;
}

}  // namespace runnel::md::internal
