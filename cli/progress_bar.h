#pragma once

#include <chrono>
#include <functional>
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

  // For a job's `progress`. Any thread may call it.
  std::function<void(double share)> listener() {
    return [this](double share) { update(share); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  void update(double share);

  std::string label_;
  bool at_terminal_;
  std::mutex mutex_;
  bool is_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace systolix::cli
