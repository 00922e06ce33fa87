#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

namespace systolix::cli {

// Shows on stderr, if that is a terminal and the work turns out to be long, and is erased at the
// end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // Any thread may call these.
  void update(double share);
  void finish_one_of(size_t total);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool at_terminal_;
  std::atomic<size_t> finished_ = 0;
  std::mutex mutex_;
  bool is_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace systolix::cli
