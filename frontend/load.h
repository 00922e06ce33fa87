// A graph from a file in any of the formats that Systolix reads.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "frontend/tflite/import.h"

namespace systolix {

// Of a graph that random verification has shrunk, in the form of core/ir/graph_format.h.
constexpr std::string_view kGraphExtension = ".sxg";

// Told of what a file has that was not used, or may not mean what it seems to. May be empty.
using Notify = std::function<void(const std::string& note)>;

// By its extension: a layer list (.yaml), a SCALE-Sim topology (.csv), a shrunk graph, or else a
// TFLite model. Only the last takes options.
Graph load_graph(const std::filesystem::path& file, const ImportOptions& options = {},
                 const Notify& notify = {});

// The bytes of a TFLite file. A program in its place is refused.
Bytes read_model(const std::filesystem::path& file);

bool is_program_file(const std::filesystem::path& file);

// For a file that is no TFLite model, so that no option is silently without effect. `what` says
// what it is instead. Code: "usage".
void refuse_import_options(const ImportOptions& options, const std::filesystem::path& file,
                           std::string_view what);

Rounding rounding_named(std::string_view name);  // code: "usage"

}  // namespace systolix
