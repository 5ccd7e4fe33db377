// Reading folders of records. docs/records.md describes the format.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runnel/support/status.hpp"

namespace runnel::site {

using Json = nlohmann::json;

/// The fields that every reader needs, checked; the rest is in `json`.
struct Record {  // NOLINT(bugprone-exception-escape): a null Json is made without throwing.
  std::string file;
  std::string app;
  std::string case_name;  ///< The suite's name, or else one made from the problem.
  std::string kernels;    ///< "tuned" or "portable"; the program's name for an imported log.
  /// What ran it, such as "h100, NVIDIA H100 80GB HBM3, 4 ranks". Rates compare only within one.
  std::string platform;
  std::string platform_of_one_rank;
  std::string host;
  std::string device_uuid;
  std::string finished;  ///< UTC, as 2026-01-31T23:59:59Z; empty if unknown.
  Status status = Status::failed;
  std::optional<double> rate;  ///< Higher is better.
  std::string unit;
  std::vector<double> samples;  ///< Each repeat's rate; the rate alone if there were no repeats.
  Json json;

  /// The value at a JSON pointer such as "/telemetry/joules", if it is there and of that type.
  std::optional<double> number(const char* pointer) const;
  std::optional<std::string> text(const char* pointer) const;
  /// Null if it is not there.
  const Json& at(const char* pointer) const;
};

/// Throws InputError with the cause if `json` is no record of ours.
Record make_record(Json json, std::string file);

/// What is truncated or foreign is named on the standard error and skipped. Throws InputError for a
/// newer schema.
std::vector<Record> parse_records(const std::string& file, std::string_view text);
/// The same for files, and folders with all below them. The oldest record comes first.
std::vector<Record> read_records(const std::vector<std::string>& paths);
/// Throws InputError if writing `output` would destroy some of these records.
void refuse_to_replace(const std::vector<Record>& records, const std::string& output);

/// The record's `problem` less the settings, such as the block size, that only change the speed.
Json problem_solved(const Record& record);
bool same_problem(const Record& one, const Record& other);
/// Only the records of `runnel md` have a digest of their script; a vendor's or the suite's do not.
bool commands_differ(const Record& one, const Record& other);

/// With ? for each control character but the newline: a terminal would obey it, and XML forbids it.
std::string printable(std::string text);
/// To four figures, with no exponent however large it is.
std::string format_rate(double rate);

}  // namespace runnel::site
