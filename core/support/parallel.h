#pragma once

#include <cstddef>
#include <functional>

namespace systolix {

// Those that this process may use.
int available_cores();

// Calls work(i) for each i below `count`, in that order as far as threads allow, on the calling
// thread and at most `threads` - 1 others. After a failure no more work begins, and the exception
// with the least i is rethrown.
void for_each_in_parallel(size_t count, const std::function<void(size_t)>& work,
                          int threads = available_cores());

}  // namespace systolix
