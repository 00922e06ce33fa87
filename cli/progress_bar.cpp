#include "cli/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace systolix::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{500};
constexpr std::chrono::milliseconds kBetweenDraws{100};
constexpr int kWidth = 30;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      at_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(start_ + kFirstDraw) {}

ProgressBar::~ProgressBar() {
  if (is_shown_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::update(double share) {
  if (!at_terminal_ || share <= 0) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kBetweenDraws;
  is_shown_ = true;
  const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 / share - 1);
  const std::string line = fmt::format("{}{} [{:<{}}] {:3.0f}%, {:.0f} s left", kEraseLine, label_,
                                       std::string(static_cast<size_t>(share * kWidth), '#'),
                                       kWidth, 100 * share, seconds_left);
  std::fputs(line.c_str(), stderr);
}

}  // namespace systolix::cli
