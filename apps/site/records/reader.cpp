#include "apps/site/records/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "runnel/support/text.hpp"

namespace runnel::site {
namespace {

namespace fs = std::filesystem;

void say_skipped(const std::string& what, const std::string& cause) {
  std::cerr << fmt::format("runnel-site: skipped {}: {}\n", what, cause);
}

/// Hidden entries, such as .git, are passed over in silence.
void list_files(const fs::path& folder, std::set<fs::path>& seen, std::vector<std::string>& files) {
  std::error_code error;
  const std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  for (const fs::path& entry : entries) {
    if (entry.filename().string().front() == '.') continue;
    const fs::path real = fs::canonical(entry, error);
    if (error) {
      say_skipped(entry, error.message());
    } else if (!seen.insert(real).second) {
      continue;
    } else if (fs::is_directory(real)) {
      list_files(entry, seen, files);
    } else if (fs::is_regular_file(real) && lower_case(entry.extension()) == ".json") {
      files.push_back(entry);
    } else {
      say_skipped(entry, "it is not a .json file");
    }
  }
}

/// A file holds an array of records, or one alone. A file that is not JSON has no entries.
Json entries_of(const std::string& file, std::string_view text) try {
  Json json = Json::parse(TextFile::from_text(file, text).text());
  return json.is_array() ? std::move(json) : Json::array({std::move(json)});
} catch (const Json::parse_error& error) {
  say_skipped(file, fmt::format("it is truncated, or not JSON (at byte {})", error.byte));
  return Json::array();
} catch (const std::exception& error) {
  say_skipped(file, error.what());
  return Json::array();
}

void refuse_newer_schema(const Json& entry, const std::string& file) {
  const auto schema = entry.find("schema");
  if (schema == entry.end() || !schema->is_number() || *schema <= 1) return;
  throw InputError(fmt::format(
      "{} has a record of schema {}, and this runnel-site reads schema 1; use a newer runnel-site",
      file, schema->dump()));
}

std::string text_or_no_records(const std::string& file) try {
  return read_file(file);
} catch (const InputError& error) {
  say_skipped(file, error.what());
  return "[]";
}

// Copying and printing JSON recurse, so a file must not be able to choose the depth.
bool deeper_than(const Json& json, int levels) {
  if (!json.is_structured()) return false;
  return levels == 0 || std::any_of(json.begin(), json.end(), [&](const Json& part) {
           return deeper_than(part, levels - 1);
         });
}

bool is_rate(const Json& value) { return value.is_number() && value.get<double>() > 0; }

}  // namespace

Record checked_record(Json json, std::string file) {
  constexpr int deepest_record = 32;
  if (deeper_than(json, deepest_record)) throw InputError("it is nested too deeply");
  Record record(std::move(json), std::move(file));
  if (record.at("/schema") != 1 || record.app().empty()) throw InputError("it is no Runnel record");
  if (record.at("/status") != apps::name_of(record.status())) {
    throw InputError("its status is not passed, failed or unchecked");
  }
  if (record.failed() || record.at("/rate").is_null()) return record;
  if (!is_rate(record.at("/rate/value"))) throw InputError("its rate is not a positive number");
  for (const Json& sample : record.at("/rate/samples")) {
    if (!is_rate(sample)) throw InputError("a sample of its rate is not a positive number");
  }
  return record;
}

std::vector<Record> parse_records(const std::string& file, std::string_view text) {
  std::vector<Record> records;
  Json entries = entries_of(file, text);
  std::size_t skipped = 0;
  std::string cause;
  for (Json& entry : entries) {
    refuse_newer_schema(entry, file);
    try {
      records.push_back(checked_record(std::move(entry), file));
    } catch (const InputError& error) {
      if (skipped++ == 0) cause = error.what();
    }
  }
  if (skipped == 0) return records;
  say_skipped(
      skipped == entries.size() ? file : fmt::format("{} of the entries of {}", skipped, file),
      cause);
  return records;
}

std::vector<Record> read_records(const std::vector<std::string>& paths) {
  std::set<fs::path> seen;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    const bool is_folder = fs::is_directory(path, error);
    if (error) throw InputError(fmt::format("cannot read {}: {}", path, error.message()));
    if (!seen.insert(fs::weakly_canonical(path, error)).second && !error) continue;
    if (is_folder) {
      list_files(path, seen, files);
    } else {
      files.push_back(path);
    }
  }
  std::vector<Record> records;
  for (const std::string& file : files) {
    for (Record& record : parse_records(file, text_or_no_records(file))) {
      records.push_back(std::move(record));
    }
  }
  std::stable_sort(records.begin(), records.end(),
                   [](const Record& a, const Record& b) { return a.finished() < b.finished(); });
  return records;
}

void refuse_to_replace(const std::vector<Record>& records, const std::string& output) {
  std::error_code absent;
  for (const Record& record : records) {
    if (!fs::equivalent(record.file(), output, absent)) continue;
    throw InputError("the output would replace the records in " + record.file());
  }
}

}  // namespace runnel::site
