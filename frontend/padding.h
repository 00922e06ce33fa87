// Where a window lies on an axis, for a model's layers and for synthetic ones.
#pragma once

#include <cstdint>

#include "core/ir/options.h"

namespace systolix {

enum class Padding : uint8_t {
  kSame,
  kValid,
  kRoundUp,  // as VALID, but with a last window that hangs over the end, as SCALE-Sim has
};

// Sets the leading padding for an input of `extent`, and returns the number of window positions.
// A window that does not fit is a UserError, which continues a sentence about the layer.
int32_t place_window(WindowAxis& axis, int32_t extent, Padding padding);

}  // namespace systolix
