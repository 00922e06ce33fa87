// Copies that swap two axes, through the wide lanes' transposer: a square of bytes at a time, and a
// row of it in every step.
#pragma once

#include <vector>

#include "scheduler/layer.h"

namespace systolix {

struct CopyLoop {
  int64_t count = 1;
  int64_t source_stride = 0;
  int64_t destination_stride = 0;
};

// Each matrix has rows that are dense in the source, and columns that are dense in the destination.
struct Transposition {
  int64_t source = 0;
  CopyLoop matrices;
  CopyLoop rows;     // with a destination stride of 1
  CopyLoop columns;  // with a source stride of 1
};

// `bare` has the output stage and the destination, and no sweeps.
std::vector<Nest> transposing_nests(const Transposition& copy, const Nest& bare,
                                    const Encoding& encoding, const Hardware& hardware);

}  // namespace systolix
