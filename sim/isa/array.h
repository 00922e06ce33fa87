// The array's arithmetic, on the widest vector instructions that this CPU has. `weights` is a
// matrix with `lanes` to a row, `lanes` is a multiple of kLaneBlock, and sums wrap.
#pragma once

#include <span>

#include "sim/isa/lanes.h"

namespace systolix::isa_model {

// sums[n][c] += sum over r of operands[n][r] * weights[r][c]. `rows` is even.
void convolve_line(std::span<const Operand> operands, const int32_t* weights, int rows, int lanes,
                   int32_t* sums);

// sums[n][c] += sum over j < taps of operands[n * step + j][c] * weights[j][c], for n < results.
void filter_line(const Operand* operands, int results, int step, const int32_t* weights, int taps,
                 int lanes, int32_t* sums);

}  // namespace systolix::isa_model
