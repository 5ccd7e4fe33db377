// Small pieces of text that profiles, schedulers and scripts have in common.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runnel/support/strings.hpp"

namespace runnel::site::cluster {

using Words = std::vector<std::string>;

inline constexpr std::string_view digits = "0123456789";

inline bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Splits the text and drops the empty parts. A separator inside brackets does not split it.
Words split_at(std::string_view text, std::string_view separators);

/// Whether the text holds only ASCII letters, digits and the given signs.
bool is_made_of(std::string_view text, std::string_view signs);

/// Returns "did you mean 'x'?" if one of the choices is close to the word, or else lists them.
std::string suggestion(const std::string& word, const Words& choices);

/// Reads "[DAYS-]HOURS:MM:SS" as seconds. Other text, or a duration of zero, gives nothing.
std::optional<int> parse_duration(std::string_view text);
std::string format_duration(int seconds);

}  // namespace runnel::site::cluster
