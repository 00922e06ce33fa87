#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace systolix {

// When SystemC 2.3.4 returns from its coroutines, it tells ASan that the caller's stack is empty.
// The next exception then leaves stale marks there, and false reports. This restores the bounds.
class KeepStackBounds {
#ifdef __SANITIZE_ADDRESS__
 public:
  KeepStackBounds() : bounds_(exchange({})) { exchange(bounds_); }
  KeepStackBounds(const KeepStackBounds&) = delete;
  KeepStackBounds& operator=(const KeepStackBounds&) = delete;
  ~KeepStackBounds() { exchange(bounds_); }

 private:
  struct Bounds {
    const void* bottom;
    size_t size;
  };

  static Bounds exchange(Bounds bounds) {
    void* fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, bounds.bottom, bounds.size);
    __sanitizer_finish_switch_fiber(fake_stack, &bounds.bottom, &bounds.size);
    return bounds;
  }

  Bounds bounds_;
#endif
};

}  // namespace systolix
