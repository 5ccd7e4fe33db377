// Smooth made-up metals, as the text of DYNAMO's files.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace runnel::test {

template <class Function>
std::string tabulated(int points, double spacing, Function function) {
  std::string text;
  for (int i = 0; i < points; ++i) {
    text +=
        fmt::format("{:.12e}{}", function(i * spacing), i % 5 == 4 || i + 1 == points ? '\n' : ' ');
  }
  return text;
}

/// Falls from 1 at a distance of 2.55 to 0 at the cutoff of 4.8.
inline double fading(double r, double rate) {
  return r < 4.8 ? std::exp(-rate * (r - 2.55)) * std::pow((4.8 - r) / (4.8 - 2.55), 3) : 0;
}

inline std::string embedding_table(int points, double spacing, double depth) {
  return tabulated(points, spacing,
                   [&](double density) { return depth * (0.25 - std::sqrt(density + 0.0625)); });
}

inline std::string funcfl_text(double mass, int points, double strength) {
  const double step = 5.0 / points;
  return fmt::format("made up\n29 {} 3.6 FCC\n{} {} {} {} 4.8\n", mass, points, 12 * step, points,
                     step) +
         embedding_table(points, 12 * step, strength) +
         tabulated(points, step, [](double r) { return 0.14 * fading(r, 0.6); }) +
         tabulated(points, step, [&](double r) { return strength * fading(r, 0.2); });
}

/// Of the elements Aa and Bb.
inline std::string setfl_text(bool finnis_sinclair) {
  std::string text = "made up UNITS: metal\n\n#\n2 Aa Bb\n400 0.15 600 0.00825 4.8\n";
  for (int element = 0; element < 2; ++element) {
    text += fmt::format("{} {} 3.6 fcc\n", 28 + element, 58.7 + 5 * element) +
            embedding_table(400, 0.15, 1 + 0.2 * element);
    for (int target = 0; target < (finnis_sinclair ? 2 : 1); ++target) {
      text += tabulated(600, 0.00825, [&](double r) {
        return (1 - 0.2 * element + 0.3 * target) * fading(r, 0.2);
      });
    }
  }
  for (const double strength : {0.28, 0.25, 0.33}) {
    text += tabulated(600, 0.00825, [&](double r) { return strength * fading(r, 2.5); });
  }
  return text;
}

}  // namespace runnel::test
