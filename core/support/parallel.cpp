#include "core/support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace systolix {

// std::thread::hardware_concurrency would also count cores that a container or taskset withholds.
int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void for_each_in_parallel(size_t count, const std::function<void(size_t)>& work, int threads) {
  std::atomic<size_t> next = 0;
  std::mutex failures_mutex;
  std::map<size_t, std::exception_ptr> failures;
  const auto take_work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failures_mutex);
        failures[i] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<size_t>(threads, count)) others.emplace_back(take_work);
    take_work();
  }
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

void ProgressCounter::finish_one() {
  if (!listener_) return;
  const std::scoped_lock lock(mutex_);
  listener_(static_cast<double>(++finished_) / static_cast<double>(pieces_));
}

}  // namespace systolix
