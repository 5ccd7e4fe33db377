#include "apps/records/record.hpp"

#include "runnel/support/statistics.hpp"

namespace runnel::apps {

bool Invariant::agrees_with(const Invariant& other) const {
  return std::abs(value - other.value) <= std::max(tolerance, other.tolerance);
}

Record::Record(const std::string& app, Status status)
    : json_{{"schema", 1}, {"app", app}, {"status", name_of(status)}} {
  json_["problem"] = json_["answer"] = Json::object();
}

const Json& Record::at(const char* pointer) const {
  static const Json absent;
  const Json::json_pointer place(pointer);
  return json_.contains(place) ? json_[place] : absent;
}

std::optional<double> Record::number(const char* pointer) const {
  const Json& value = at(pointer);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::optional<std::string> Record::text(const char* pointer) const {
  const Json& value = at(pointer);
  return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
}

Status Record::status() const {
  const auto word = text("/status");
  if (word == name_of(Status::passed)) return Status::passed;
  return word == name_of(Status::unchecked) ? Status::unchecked : Status::failed;
}

std::vector<double> Record::samples() const {
  const Json& samples = at("/rate/samples");
  if (samples.empty()) return {rate().value()};
  return {samples.begin(), samples.end()};
}

Fingerprint Record::fingerprint() const {
  Fingerprint fingerprint;
  for (const auto& [name, entry] : at("/fingerprint").items()) {
    const bool is_whole = entry.is_object() && entry.value("value", Json()).is_number() &&
                          entry.value("tolerance", Json()).is_number();
    fingerprint.push_back(is_whole ? Invariant{name, entry["value"], entry["tolerance"]}
                                   : Invariant{name, NAN, NAN});
  }
  return fingerprint;
}

void Record::set_rate(const Rate& rate) {
  json_["rate"] = {{"value", rate.value}, {"unit", rate.unit}};
  if (rate.samples.empty()) return;
  json_["rate"].update({{"samples", rate.samples}, {"spread", spread(rate.samples)}});
}

void Record::set_fingerprint(const Fingerprint& fingerprint) {
  json_.erase("fingerprint");
  for (const auto& [name, value, tolerance] : fingerprint) {
    json_["fingerprint"][name] = {{"value", value}, {"tolerance", tolerance}};
  }
}

void Record::fail(const std::string& cause) {
  json_["status"] = name_of(Status::failed);
  json_["answer"]["error"] = cause;
}

const char* name_of(Status status) {
  return status == Status::passed ? "passed" : status == Status::failed ? "failed" : "unchecked";
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace runnel::apps
