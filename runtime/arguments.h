// Which of the files or arrays that a user gives goes to which input. Code: "bad-input".
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/ports.h"

namespace systolix {

// Nothing, an input's name, or its index.
using InputKey = std::variant<std::monostate, std::string, int64_t>;

struct Argument {
  InputKey key;
  std::string origin;
  // Needed only if this argument and another have no key.
  std::function<bool(const ProgramTensor& input)> could_serve;
};

// How the caller writes keys, for an error to show: NAME=FILE, or {"NAME": ARRAY}.
enum class KeyStyle : uint8_t { kFiles, kDict };

// For each input, the index of the argument that it takes. Those without a key fill the remaining
// inputs in order. Converters reorder inputs, so two that could trade places are refused.
std::vector<size_t> assign_arguments(const std::vector<ProgramTensor>& inputs,
                                     const std::vector<Argument>& arguments, KeyStyle style);

}  // namespace systolix
