#include "apps/site/compare/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace runnel::site {

using apps::Invariant;

AnswerKey::AnswerKey(const RunsBySeries& baseline, const RunsBySeries& fresh)
    : expected_(answers_of(baseline)) {
  expected_.merge(answers_of(fresh));
}

AnswerKey::Answers AnswerKey::answers_of(const RunsBySeries& series) {
  Answers answers;
  for (const auto& [name, runs] : series) {
    for (const Record* run : those_that(runs, &Record::passed)) {
      for (const Invariant& own : run->fingerprint()) {
        if (!std::isnan(own.value)) answers[{name.case_name, own.name}].push_back({own, run});
      }
    }
  }
  for (auto& [name, given] : answers) {
    std::stable_sort(given.begin(), given.end(), [](const Answer& a, const Answer& b) {
      return a.invariant.value < b.invariant.value;
    });
  }
  return answers;
}

std::vector<std::string> AnswerKey::faults_of(const Record& run) const {
  if (run.failed()) return {run.text("/answer/error").value_or("it failed its own check")};
  if (!run.passed()) return {};
  std::vector<std::string> faults;
  for (const Invariant& own : run.fingerprint()) {
    if (std::isnan(own.value)) {
      faults.push_back(own.name + " is not a number with a tolerance");
      continue;
    }
    // Both middle answers count, so that with no majority both sides are reported.
    const std::vector<Answer>& given = expected_.at({case_of(run), own.name});
    for (const auto& [other, source] : {given[(given.size() - 1) / 2], given[given.size() / 2]}) {
      if (own.agrees_with(other)) continue;
      faults.push_back(fmt::format("{} is {}, not within {:.3g} of the {} from {} ({})", own.name,
                                   own.value, std::max(own.tolerance, other.tolerance), other.value,
                                   platform_of(*source), kernels_of(*source)));
      break;
    }
  }
  return faults;
}

std::optional<std::string> AnswerKey::other_platform_of(const Record& run) const {
  for (const Invariant& own : run.fingerprint()) {
    const auto given = expected_.find({case_of(run), own.name});
    if (given == expected_.end()) continue;
    for (const Answer& other : given->second) {
      if (platform_of(*other.run) != platform_of(run)) return platform_of(*other.run);
    }
  }
  return std::nullopt;
}

}  // namespace runnel::site
