// Seeded choices that are the same on every platform. The standard's distributions differ between
// libraries, but this engine's bits do not.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace systolix {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  int between(int low, int high) {
    return static_cast<int>(low + static_cast<int64_t>(engine_() % (int64_t{high} - low + 1)));
  }
  int below(size_t count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }

  // From 1 to `high`, with every order of magnitude as likely as the next.
  int any_size(int high) {
    const int low = 1 << below(std::bit_width(static_cast<unsigned>(high)));
    return between(low, std::min(2 * low - 1, high));
  }

  float real(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1 << 20)) * 0x1p-20F;
  }

  template <typename T>
  T of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T>
  T of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  int divisor_of(int n) {
    std::vector<int> divisors;
    for (int d = 1; d <= n / d; ++d) {
      if (n % d == 0) divisors.insert(divisors.end(), {d, n / d});
    }
    return of(divisors);
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace systolix
