#include "apps/site/records/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runnel/support/error.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::site {
namespace {

bool is_rate(const Json& value) { return value.is_number() && value.get<double>() > 0; }

// Copying and printing JSON recurse, so a file must not choose the depth.
bool deeper_than(const Json& json, int levels) {
  if (!json.is_structured()) return false;
  return levels == 0 || std::any_of(json.begin(), json.end(), [&](const Json& part) {
           return deeper_than(part, levels - 1);
         });
}

Status status_in(const Record& record) {
  const auto word = record.text("/status");
  if (word == "passed") return Status::passed;
  if (word == "failed") return Status::failed;
  if (word == "unchecked") return Status::unchecked;
  throw InputError("its status is not passed, failed or unchecked");
}

void read_rates(Record& record) {
  if (record.status == Status::failed || record.at("/rate").is_null()) return;
  if (!is_rate(record.at("/rate/value"))) throw InputError("its rate is not a positive number");
  record.rate = record.number("/rate/value");
  record.unit = record.text("/rate/unit").value_or("");
  for (const Json& sample : record.at("/rate/samples")) {
    if (!is_rate(sample)) throw InputError("a sample of its rate is not a positive number");
    record.samples.push_back(sample.get<double>());
  }
  if (record.samples.empty()) record.samples = {*record.rate};
}

/// What sets a block-sparse run apart from the plain square of its matrix.
std::string factors_of(const Record& record) {
  std::string words;
  if (const auto b = record.text("/problem/b"); b && b != record.text("/problem/a")) {
    words += " b=" + std::filesystem::path(*b).filename().string();
  }
  if (record.at("/problem/transpose_a") == true) words += " transpose-a";
  if (record.at("/problem/transpose_b") == true) words += " transpose-b";
  for (const auto& [name, pointer, usual] : {std::tuple{"alpha", "/problem/alpha", 1.0},
                                             {"eps", "/problem/filter_eps", 0.0},
                                             {"mu", "/problem/chemical_potential", 0.0}}) {
    const double value = record.number(pointer).value_or(usual);
    if (value != usual) words += fmt::format(" {}={}", name, value);
  }
  return words;
}

/// Such as "hpl-16384 nb=512 1x2": it tells apart the runs of one input file.
std::string name_from_problem(const Record& record) {
  std::string name = record.app;
  for (const char* source : {"/problem/preset", "/problem/file", "/problem/a"}) {
    if (const auto path = record.text(source)) {
      name += "-" + std::filesystem::path(*path).filename().string();
    }
  }
  for (const char* size : {"/problem/molecules", "/problem/atoms", "/problem/n"}) {
    if (const auto count = record.number(size)) {
      name += fmt::format("-{}", *count);
      break;
    }
  }
  if (const auto steps = record.number("/problem/steps")) name += fmt::format(" steps={}", *steps);
  if (const auto before = record.number("/problem/steps_before")) {
    name += fmt::format(" after={}", *before);
  }
  if (const auto style = record.text("/problem/pair_style")) name += " " + *style;
  if (const auto block = record.number("/problem/nb")) name += fmt::format(" nb={}", *block);
  const auto p = record.number("/problem/p");
  const auto q = record.number("/problem/q");
  if (p && q && *p * *q > 1) name += fmt::format(" {}x{}", *p, *q);
  if (const auto variant = record.text("/problem/variant")) name += " " + *variant;
  const std::string precision = record.text("/problem/precision").value_or("double");
  if (precision != "double") name += " " + precision;
  name += factors_of(record);
  if (record.at("/problem/purify") == true) name += " purify";
  if (record.at("/problem/host_to_host") == true) name += " host-to-host";
  return name;
}

std::string platform_of(const Record& record, double ranks) {
  std::vector<std::string> parts;
  for (const char* pointer : {"/build/target", "/device/name"}) {
    const std::string part = record.text(pointer).value_or("");
    if (!part.empty()) parts.push_back(part);
  }
  const double nodes = record.number("/run/nodes").value_or(1);
  if (ranks > 1) parts.push_back(fmt::format("{} ranks", ranks));
  if (ranks > 1 && nodes > 1) parts.back() += fmt::format(" on {} nodes", nodes);
  // Without a GPU, the threads are the device.
  const double threads = record.number("/run/threads").value_or(1);
  if (record.device_uuid.empty() && threads > 1)
    parts.push_back(fmt::format("{} threads", threads));
  return parts.empty() ? "unknown" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

const Json& Record::at(const char* pointer) const {
  static const Json absent;
  const Json::json_pointer place(pointer);
  return json.contains(place) ? json[place] : absent;
}

std::optional<double> Record::number(const char* pointer) const {
  const Json& value = at(pointer);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::optional<std::string> Record::text(const char* pointer) const {
  const Json& value = at(pointer);
  return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
}

Record make_record(Json json, std::string file) {
  constexpr int deepest_record = 32;
  if (deeper_than(json, deepest_record)) throw InputError("it is nested too deeply");
  Record record;
  record.file = std::move(file);
  record.json = std::move(json);
  record.app = record.text("/app").value_or("");
  if (record.at("/schema") != 1 || record.app.empty()) throw InputError("it is no Runnel record");
  record.status = status_in(record);
  read_rates(record);
  const auto suite_name = record.text("/case");
  record.case_name = suite_name ? *suite_name : name_from_problem(record);
  record.kernels =
      record.text("/imported/program").value_or(record.text("/run/kernels").value_or("tuned"));
  record.host = record.text("/run/host").value_or("");
  record.device_uuid = record.text("/device/uuid").value_or("");
  record.finished = record.text("/run/finished").value_or("");
  record.platform = platform_of(record, record.number("/run/ranks").value_or(1));
  record.platform_of_one_rank = platform_of(record, 1);
  return record;
}

Json problem_solved(const Record& record) {
  const Json& given = record.at("/problem");
  Json problem = given.is_object() ? given : Json::object();
  for (const char* setting : {"nb", "p", "q", "variant", "repetitions", "file", "commands"}) {
    problem.erase(setting);
  }
  for (const char* path : {"a", "b", "block_sizes"}) {
    if (problem.contains(path) && problem[path].is_string()) {
      problem[path] = std::filesystem::path(problem[path].get<std::string>()).filename().string();
    }
  }
  return problem;
}

bool same_problem(const Record& one, const Record& other) {
  return one.app == other.app && problem_solved(one) == problem_solved(other) &&
         !commands_differ(one, other);
}

bool commands_differ(const Record& one, const Record& other) {
  const auto first = one.text("/problem/commands");
  const auto second = other.text("/problem/commands");
  return first && second && first != second;
}

std::string printable(std::string text) {
  const auto is_unsafe = [](char c) { return is_control(c) && c != '\n'; };
  std::replace_if(text.begin(), text.end(), is_unsafe, '?');
  return text;
}

std::string format_rate(double rate) {
  return rate >= 1000 ? fmt::format("{:.0f}", rate) : fmt::format("{:.4g}", rate);
}

}  // namespace runnel::site
