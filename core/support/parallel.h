#pragma once

#include <cstddef>
#include <functional>
#include <mutex>

namespace systolix {

// Those that this process may use.
int available_cores();

// Calls work(i) for each i below `count`, in that order as far as threads allow, on the calling
// thread and at most `threads` - 1 others. After a failure no more work begins, and the exception
// with the least i is rethrown.
void for_each_in_parallel(size_t count, const std::function<void(size_t)>& work,
                          int threads = available_cores());

// Tells a listener, if there is one, what share of some equal pieces of work is done.
class ProgressCounter {
 public:
  ProgressCounter(std::function<void(double share)> listener, size_t pieces)
      : listener_(std::move(listener)), pieces_(pieces) {}

  // Any thread may call this. The listener hears from one at a time.
  void finish_one();

 private:
  std::function<void(double share)> listener_;
  size_t pieces_;
  size_t finished_ = 0;
  std::mutex mutex_;
};

}  // namespace systolix
