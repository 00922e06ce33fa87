// Lets a plain loop use the widest vector instructions of the processor that runs it. Highway
// would need a file of its own for each such loop, and exported host steps do without it.
#pragma once

namespace systolix {

#if defined(__x86_64__)

template <typename Loop>
[[gnu::target("avx512bw,avx512dq,avx512vl"), gnu::flatten]] void with_avx512(Loop loop) {
  loop();
}

template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(Loop loop) {
  loop();
}

#endif

// `loop` should capture by value: for all the compiler knows, a store of a byte changes whatever a
// reference leads to.
template <typename Loop>
void vectorized(const Loop& loop) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    return with_avx512(loop);
  }
  if (__builtin_cpu_supports("avx2")) return with_avx2(loop);
#endif
  loop();
}

}  // namespace systolix
