// Bytes that are put aside in a temporary file, since they may not fit in memory.
#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <vector>

#include "core/isa/footprint.h"

namespace systolix {

// The file has no name, so it goes with the object or the process. Code: "cannot-write".
class Spool {
 public:
  Spool();

  // Returns where the bytes are, for `get`.
  Interval put(std::span<const uint8_t> bytes);
  std::vector<uint8_t> get(Interval place) const;

 private:
  void check() const;

  mutable std::fstream file_;  // reading moves its position
  int64_t size_ = 0;
};

}  // namespace systolix
