// An operator's options as a list of numbers, for program files and exported host steps.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/ir/op_kind.h"
#include "core/ir/options.h"

namespace systolix {

std::vector<int64_t> encode_options(Options options);

// Takes untrusted words. Code: "invalid-model".
Options decode_options(OpKind kind, std::span<const int64_t> words);

}  // namespace systolix
