#include "apps/site/report/survey.hpp"

#include <ctime>
#include <filesystem>
#include <map>
#include <tuple>

#include "apps/site/report/figures.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::site::report {
namespace {

using Runs = std::vector<const Record*>;

/// What changes the speed and not the problem. A suite's case chooses its own block size and grid.
std::string settings_of(const Record& record) {
  std::vector<std::string> parts;
  if (!record.text("/case")) {
    if (const auto file = record.text("/problem/file")) {
      parts.push_back(std::filesystem::path(*file).filename());
    }
    if (const auto digest = record.text("/problem/commands")) {
      parts.push_back("commands " + digest->substr(0, 6));
    }
    if (const auto block = quantity(record, "/problem/nb")) {
      parts.push_back(fmt::format("nb={}", *block));
    }
    const auto p = quantity(record, "/problem/p");
    const auto q = quantity(record, "/problem/q");
    if (p && q && *p * *q > 1) parts.push_back(fmt::format("{}x{}", *p, *q));
    parts.push_back(record.text("/problem/variant").value_or(""));
  }
  for (const Json& option : record.at("/run/tuning")) {
    if (option.is_string()) parts.push_back(option.get<std::string>());
  }
  if (record.at("/run/one_lane") == true) parts.emplace_back("one lane");
  if (record.at("/run/gpu_aware_mpi") == true) parts.emplace_back("GPU-aware MPI");
  if (record.at("/run/arch_mismatch") == true) parts.emplace_back("built for another GPU");
  return listed(parts);
}

void measure(Result& result) {
  std::vector<double> rates;
  std::vector<double> joules;
  result.record = result.runs.front();
  for (const Record* run : result.runs) {
    if (run->status == Status::failed) ++result.failures;
    if (run->status != Status::passed || !quantity(*run, "/rate/value")) continue;
    if (rates.empty()) result.record = run;
    rates.push_back(*run->rate);
    if (const auto energy = quantity(*run, "/telemetry/joules")) joules.push_back(*energy);
  }
  if (rates.empty()) return;
  const Record& record = *result.record;
  result.rate = median(rates);
  result.samples = rates.size() == 1 ? record.samples : rates;
  if (!joules.empty()) result.joules = median(joules);

  const auto flops = quantity(record, "/work/flops");
  const auto bytes = quantity(record, "/work/bytes");
  const auto seconds = quantity(record, "/seconds");
  if (flops && bytes) result.flops_per_byte = *flops / *bytes;
  if (record.unit == "GFLOP/s") {
    result.gflops = result.rate;
  } else if (flops && seconds) {
    result.gflops = *flops / *seconds / 1e9 * *result.rate / *record.rate;
  }
}

/// Each run joins the newest round that is near enough in time and lacks its device.
std::vector<Result> rounds_of(const Runs& oldest_first) {
  constexpr double longest_round = 12 * 3600;
  std::vector<Result> rounds;
  std::map<std::pair<std::string, std::string>, std::size_t> next_round;
  std::size_t first_open = 0;
  for (const Record* run : Runs(oldest_first.rbegin(), oldest_first.rend())) {
    const auto time = parse_time(run->finished);
    while (first_open < rounds.size() &&
           rounds[first_open].time.value_or(0) - time.value_or(0) > longest_round) {
      ++first_open;
    }
    std::size_t& round = next_round[{run->host, run->device_uuid}];
    round = std::max(round, first_open);
    if (round == rounds.size()) rounds.emplace_back().time = time;
    rounds[round++].runs.push_back(run);
  }
  for (Result& round : rounds) measure(round);
  return rounds;
}

std::vector<Series> series_of(Runs runs) {
  // The records lie oldest first in one array.
  std::sort(runs.begin(), runs.end());
  using Key = std::tuple<bool, std::string, bool, std::string, std::string>;
  std::map<Key, Runs> groups;
  for (const Record* run : runs) {
    groups[{is_imported(*run), run->platform, run->kernels != "tuned", run->kernels,
            settings_of(*run)}]
        .push_back(run);
  }
  std::vector<Series> series;
  for (const auto& [key, group] : groups) {
    const auto& [imported, platform, after_tuned, kernels, settings] = key;
    series.push_back({platform, kernels, settings, imported, rounds_of(group)});
  }
  return series;
}

/// The app, the suite's name or nothing, and the problem.
using CaseKey = std::tuple<std::string, std::string, Json>;

bool states_all_of(const Json& whole, const Json& part) {
  Json merged = whole;
  merged.update(part);
  return !part.empty() && merged == whole;
}

/// Imported logs and single runs join the suite's case, where just one fits their problem.
std::map<CaseKey, Runs> runs_by_case(const std::vector<Record>& records) {
  std::map<CaseKey, Runs> cases;
  std::map<CaseKey, Runs> nameless;
  for (const Record& record : records) {
    const std::string name = record.text("/case").value_or("");
    (name.empty() ? nameless : cases)[{record.app, name, problem_solved(record)}].push_back(
        &record);
  }
  std::map<CaseKey, Runs> alone;
  for (auto& [key, runs] : nameless) {
    std::vector<Runs*> fits;
    for (auto& [named, others] : cases) {
      if (std::get<0>(named) == std::get<0>(key) &&
          states_all_of(std::get<Json>(named), std::get<Json>(key))) {
        fits.push_back(&others);
      }
    }
    Runs& home = fits.size() == 1 ? *fits.front() : alone[key];
    home.insert(home.end(), runs.begin(), runs.end());
  }
  cases.merge(alone);
  return cases;
}

std::string name_without_settings(const std::string& app, const Json& problem) {
  const Json bare{{"schema", 1}, {"app", app}, {"status", "failed"}, {"problem", problem}};
  return make_record(bare, "").case_name;
}

/// The mini-apps in the manual's order, probes last, and hpl-8192 before hpl-16384.
auto place_of(const Case& entry) {
  const int rank = entry.app == "hpl" ? 0 : entry.is_probe() ? 2 : 1;
  const std::size_t digit = std::min(entry.name.find_first_of("0123456789"), entry.name.size());
  return std::tuple(rank, entry.app, entry.name.substr(0, digit), entry.name.size(), entry.name);
}

}  // namespace

std::string Result::verdict() const {
  if (rate) return "passed";
  if (failures > 0) return "failed";
  return record->status == Status::unchecked ? "unchecked" : "not timed";
}

const Series* Case::tuned_twin(const Series& portable) const {
  if (portable.imported || portable.kernels != "portable" || !portable.newest().rate)
    return nullptr;
  for (const Series& other : series) {
    if (!other.imported && other.kernels == "tuned" && other.platform == portable.platform &&
        other.settings == portable.settings && other.newest().rate) {
      return &other;
    }
  }
  return nullptr;
}

Survey::Survey(const std::vector<Record>& oldest_first) : record_count(oldest_first.size()) {
  for (const auto& [key, runs] : runs_by_case(oldest_first)) {
    const auto& [app, name, problem] = key;
    cases.push_back(
        {app, name.empty() ? name_without_settings(app, problem) : name, problem, series_of(runs)});
  }
  std::stable_sort(cases.begin(), cases.end(),
                   [](const Case& a, const Case& b) { return place_of(a) < place_of(b); });
  std::map<std::string, const Record*> newest;
  for (const Record& record : oldest_first) {
    const Record*& own = newest[record.platform];
    if (!is_imported(record)) own = &record;
  }
  for (const auto& [name, record] : newest) platforms.push_back({name, record});
  std::stable_partition(platforms.begin(), platforms.end(),
                        [](const Platform& platform) { return platform.newest != nullptr; });
}

std::size_t Survey::index_of(const std::string& platform) const {
  const auto named = [&](const Platform& other) { return other.name == platform; };
  return std::find_if(platforms.begin(), platforms.end(), named) - platforms.begin();
}

bool is_imported(const Record& record) { return record.json.contains("imported"); }

std::optional<double> quantity(const Record& record, const char* pointer) {
  const auto value = record.number(pointer);
  return value && *value > 1e-30 && *value < 1e30 ? value : std::nullopt;
}

std::optional<double> parse_time(const std::string& text, const char* format) {
  std::tm fields{};
  const char* rest = strptime(text.c_str(), format, &fields);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  return static_cast<double>(timegm(&fields));
}

}  // namespace runnel::site::report
