#include "support/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "support/error.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const std::string& path, int cause) {
  return "cannot write " + path + ": " + std::generic_category().message(cause);
}

// Renaming over a link, a pipe or a device such as /dev/stdout would replace it.
bool written_in_place(const std::string& path) {
  std::error_code unreadable;
  const auto status = fs::symlink_status(path, unreadable);
  return fs::exists(status) && !fs::is_regular_file(status);
}

}  // namespace

void require_writable(const std::string& path) {
  std::error_code unreadable;
  if (fs::is_directory(path, unreadable)) throw InputError(cannot_write(path, EISDIR));
  const fs::path changed =
      written_in_place(path) ? fs::path(path) : fs::absolute(path).parent_path() / ".";
  if (access(changed.c_str(), W_OK) != 0) throw InputError(cannot_write(path, errno));
}

void write_file(const std::string& path, std::string_view text) {
  const bool in_place = written_in_place(path);
  const std::string draft = in_place ? path : path + ".partial" + std::to_string(getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << text;
  stream.close();
  if (stream && (in_place || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int cause = errno;
  if (!in_place) unlink(draft.c_str());
  throw EnvironmentError(cannot_write(path, cause));
}

void append_to_file(const std::string& path, std::string_view text) {
  std::error_code missing;
  const std::uintmax_t size_before = fs::file_size(path, missing);
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  stream << text;
  stream.close();
  if (stream) return;
  const int cause = errno;
  fs::resize_file(path, missing ? 0 : size_before, missing);
  throw EnvironmentError(cannot_write(path, cause));
}

}  // namespace runnel
