// The free bytes of a memory. Thousands of small residents can leave thousands of gaps, so no call
// here takes time for each of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/isa/footprint.h"

namespace systolix {

enum class From : uint8_t { kBottom, kTop };

class Gaps {
 public:
  explicit Gaps(Interval free);
  Gaps(Gaps&&) noexcept;
  Gaps& operator=(Gaps&&) noexcept;
  ~Gaps();

  // Taking bytes that are taken, or releasing bytes that are free, is allowed.
  void take(Interval bytes);
  void release(Interval bytes);

  int64_t total_bytes() const;

  // The lowest or the highest `count` free bytes in a row inside `within`.
  std::optional<Interval> find(int64_t count, Interval within, From from) const;

 private:
  struct Node;

  // Removes the gaps that overlap or touch the bytes, and returns the span of both together.
  Interval remove_around(Interval bytes);
  void insert(Interval gap);

  std::unique_ptr<Node> root_;
};

}  // namespace systolix
