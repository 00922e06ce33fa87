#pragma once

#include <filesystem>

#include "core/ir/value.h"

namespace systolix {

// Reads a model file. One in another framework's format is refused, with the code "not-tflite" and
// the recipe for converting it.
Bytes read_model_bytes(const std::filesystem::path& path);

}  // namespace systolix
