// The result of one test, which runnel writes and runnel-site reads. docs/records.md has the keys.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runnel/support/status.hpp"

namespace runnel::apps {

using Json = nlohmann::json;

struct Rate {
  double value;
  std::string unit;
  std::vector<double> samples = {};  ///< The rates of the repeats, if the value is their median.
};

/// A number that every right answer shares, on any machine, to within an absolute tolerance.
struct Invariant {
  std::string name;
  double value;
  double tolerance;

  bool agrees_with(const Invariant& other) const;
};
using Fingerprint = std::vector<Invariant>;

/// What one solution takes, over all ranks. The bytes are a model of the least memory traffic.
struct Work {
  double flops;
  double bytes;
};

/// A record is its JSON and nothing more, so keys that this version does not know are kept.
class Record {
 public:
  Record(const std::string& app, Status status);
  explicit Record(Json json, std::string file = "")
      : json_(std::move(json)), file_(std::move(file)) {}

  const Json& json() const { return json_; }
  /// Names the file that the record was read from.
  const std::string& file() const { return file_; }

  // These look up a JSON pointer such as "/telemetry/joules". A stored record may hold anything,
  // so a value that is absent, or of another type, comes back as null or as nothing.
  const Json& at(const char* pointer) const;
  std::optional<double> number(const char* pointer) const;
  std::optional<std::string> text(const char* pointer) const;

  std::string app() const { return text("/app").value_or(""); }
  std::string host() const { return text("/run/host").value_or(""); }
  std::string device_uuid() const { return text("/device/uuid").value_or(""); }
  /// The time is in UTC, as in 2026-01-31T23:59:59Z, so that its text sorts.
  std::string finished() const { return text("/run/finished").value_or(""); }
  double ranks() const { return number("/run/ranks").value_or(1); }

  Status status() const;
  bool passed() const { return status() == Status::passed; }
  bool failed() const { return status() == Status::failed; }

  /// A higher rate is better. A run that failed has none.
  std::optional<double> rate() const { return failed() ? std::nullopt : number("/rate/value"); }
  std::string unit() const { return text("/rate/unit").value_or(""); }
  /// Returns the rate of each repeat, or the rate alone if there were no repeats.
  std::vector<double> samples() const;
  /// An entry that is not a number with a tolerance comes back as NaN.
  Fingerprint fingerprint() const;

  /// Gives a key for writing, as in `record["problem"]["n"] = 1024`.
  Json& operator[](const char* key) { return json_[key]; }
  void set_rate(const Rate& rate);
  void set_fingerprint(const Fingerprint& fingerprint);
  void set_work(Work work) { json_["work"] = {{"flops", work.flops}, {"bytes", work.bytes}}; }
  void fail(const std::string& cause);

 private:
  Json json_;
  std::string file_;
};

const char* name_of(Status status);

/// Writes JSON with indents. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string to_text(const Json& json);

}  // namespace runnel::apps
