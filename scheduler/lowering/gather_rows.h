// A kernel row of few bytes leaves most of the array's rows idle: a 10x4 kernel on one channel
// takes ten tiles, each with 4 of 16 rows in use. A first layer can gather the 4 bytes under each
// output column from every input row. The 40 bytes of a window then lie side by side, and take
// three tiles.
#pragma once

#include <optional>

#include "scheduler/lowering/builder.h"

namespace systolix {

// For how many output rows to gather at a time. Nothing if gathering does not pay.
std::optional<int64_t> gathered_band(const Window& window, const Extent& input,
                                     const Extent& output, const Hardware& hardware);

// Adds the layer that gathers for these output rows. Each pixel of the result is a whole window.
View gather_rows(Builder& builder, const Window& window, const View& input,
                 const Encoding& encoding, Span output_rows, int64_t output_width);

}  // namespace systolix
