// Checking fingerprints across back ends, kernels and runs.
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

/// The answers that new runs must give: the baseline's, or where it has none, the majority's.
class AnswerKey {
 public:
  AnswerKey(const RunsBySeries& baseline, const RunsBySeries& fresh);

  /// Returns a sentence for each way in which the run is wrong.
  std::vector<std::string> faults_of(const Record& run) const;
  /// Names another platform whose answer this run is checked against, if there is one.
  std::optional<std::string> other_platform_of(const Record& run) const;

 private:
  struct Answer {
    apps::Invariant invariant;
    const Record* run;
  };
  /// The answers given for each case and invariant, sorted by value so that the median is at hand.
  using Answers = std::map<std::pair<std::string, std::string>, std::vector<Answer>>;

  static Answers answers_of(const RunsBySeries& series);

  Answers expected_;
};

}  // namespace runnel::site
