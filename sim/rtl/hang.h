#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/program/program.h"

namespace systolix {

// How far the hardware has come in a segment.
struct EngineProgress {
  std::array<int64_t, 3> issued{};  // weight fetches, transfers and compute instructions
  int64_t loads = 0;                // finished, as are the next two
  int64_t stores = 0;
  int64_t computes = 0;
  bool lacks_weights = false;
};

// A line for each engine, with what it waits for.
std::string explain_hang(const Streams& streams, const EngineProgress& progress);

}  // namespace systolix
