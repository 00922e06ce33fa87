// A program written by hand, for testing engines without the compiler.
#pragma once

#include <cstdint>
#include <vector>

#include "core/program/program.h"

namespace systolix {

// One load, one compute instruction and one store, for a target with a square array. The weights
// reverse the bytes of each row of an int8 [pixels, lanes] input.
struct MirrorProgram {
  explicit MirrorProgram(Target for_target, int pixel_count = 512);

  // Encodes `streams`, which a test may have changed.
  Program assemble() const;
  Value input() const;
  Value expected_output() const;

  Target target;
  int pixels;
  int lanes;
  Streams streams;
};

}  // namespace systolix
