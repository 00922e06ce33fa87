// Describes any valid TFLite model, and says where each operator runs or why it cannot.
#pragma once

#include <filesystem>

#include "api/choices.h"
#include "frontend/tflite/import.h"
#include "reports/inspection/inspection.h"

namespace systolix {

Inspection inspect(const std::filesystem::path& file, const ImportOptions& import = {},
                   const TargetChoice& target = {});

// `name` stands for the file in the report and in errors.
Inspection inspect(const Bytes& bytes, const std::string& name, const ImportOptions& import = {},
                   const TargetChoice& target = {});

}  // namespace systolix
