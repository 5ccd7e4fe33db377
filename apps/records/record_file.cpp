#include "apps/records/record_file.hpp"

#include <iostream>
#include <utility>

#include "runnel/support/output_file.hpp"

namespace runnel::apps {

void RecordFile::add(const std::string& record) {
  constexpr double bytes_written_at_once = 1 << 18;
  constexpr double bytes_written_a_second = 1 << 23;
  std::unique_lock lock(mutex_);
  elements_ += (elements_.empty() ? "" : ",\n") + record;
  if (std::exchange(held_back_, true) || is_stream(path_)) return;
  const std::chrono::duration<double> delay(
      (static_cast<double>(elements_.size()) - bytes_written_at_once) / bytes_written_a_second -
      since_written_.seconds());
  lock.unlock();

  end_timer();
  if (delay.count() <= 0) return write();
  hurry_ = {};
  timer_ = std::async(std::launch::async, [this, delay, hurried = hurry_.get_future()] {
    hurried.wait_for(delay);
    write();
  });
}

void RecordFile::flush() {
  end_timer();
  write();
}

void RecordFile::write() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(held_back_, false)) return;
  write_file(path_, "[\n" + elements_ + "\n]\n");
  since_written_ = Stopwatch();
}

void RecordFile::end_timer() {
  if (!timer_.valid()) return;
  hurry_.set_value();
  timer_.get();
}

void RecordFile::try_to_flush() noexcept {
  try {
    flush();
  } catch (const std::exception& error) {
    std::cerr << "runnel: error: " << error.what() << '\n';
  }
}

}  // namespace runnel::apps
