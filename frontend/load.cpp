#include "frontend/load.h"

#include <array>
#include <fstream>

#include "core/ir/graph_format.h"
#include "core/program/program_file.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "frontend/synthetic/synthetic.h"
#include "frontend/tflite/model_bytes.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxTextBytes = 16 << 20;

Graph load_shrunk_graph(const fs::path& file) {
  Graph graph = deserialize_graph(read_file(file));
  // The compiler indexes by these, and a file may say anything.
  for (int32_t index = 0; Operator & op : graph.operators) op.origin = index++;
  return graph;
}

Graph load_topology(const fs::path& file, const Notify& notify) {
  Topology topology = read_topology(read_text_file(file, kMaxTextBytes), file);
  for (const std::string& note : topology.notes) {
    if (notify) notify(fmt::format("{}: {}", file.string(), note));
  }
  return std::move(topology.graph);
}

}  // namespace

Graph load_graph(const fs::path& file, const ImportOptions& options, const Notify& notify) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == kGraphExtension) {
    refuse_import_options(options, file, "a shrunk graph");
    return load_shrunk_graph(file);
  }
  if (extension == ".yaml" || extension == ".yml") {
    refuse_import_options(options, file, "a layer list; edit it instead");
    return read_layer_list(read_text_file(file, kMaxTextBytes), file);
  }
  if (extension == ".csv" || extension == ".tsv") {
    refuse_import_options(options, file, "a topology; edit it instead");
    return load_topology(file, notify);
  }
  return import_model(read_model(file), options);
}

Bytes read_model(const fs::path& file) {
  if (is_program_file(file)) {
    fail("not-tflite", "'{}' is a compiled program, and this needs the .tflite model",
         file.string());
  }
  return read_model_bytes(file);
}

// The extension counts only where the contents do not tell, so that a damaged program gets an error
// about programs.
bool is_program_file(const fs::path& file) {
  if (std::error_code error; !is_regular_file(file, error)) return false;
  std::array<uint8_t, 16> start{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(start.data()), start.size());
  return looks_like_program(start) || (file.extension() == ".sxb" && !looks_like_model(start));
}

void refuse_import_options(const ImportOptions& options, const fs::path& file,
                           std::string_view what) {
  if (options.shapes.empty() && options.cut_at.empty() &&
      options.rounding == ImportOptions().rounding) {
    return;
  }
  fail("usage",
       "ImportOptions::shapes, ImportOptions::cut_at and ImportOptions::rounding apply only to a "
       ".tflite model, and '{}' is {}",
       file.string(), what);
}

Rounding rounding_named(std::string_view name) {
  if (name == "double") return Rounding::kDouble;
  if (name == "litert") return Rounding::kLitert;
  fail("usage", "no rounding is named '{}'; there are double and litert", name);
}

}  // namespace systolix
