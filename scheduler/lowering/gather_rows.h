// A kernel row of few bytes leaves most of the array's rows idle. Gathering the bytes under each
// output column first puts a whole kernel side by side, at the price of a pass over the input.
#pragma once

#include <optional>

#include "scheduler/lowering/builder.h"

namespace systolix {

// The output rows of a convolution whose input to gather at a time. Nothing if that does not pay.
std::optional<int64_t> gathered_band(const Window& window, const Extent& input,
                                     const Extent& output, const Hardware& hardware);

// Adds the layer that gathers for these output rows. Each pixel of the result is a whole window.
View gather_rows(Builder& builder, const Window& window, const View& input,
                 const Encoding& encoding, Span output_rows, int64_t output_width);

}  // namespace systolix
