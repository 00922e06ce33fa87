#include "cli/load.h"

#include <array>
#include <charconv>
#include <fstream>

#include "api/compile.h"
#include "cli/table.h"
#include "core/ir/graph_format.h"
#include "core/isa/target_file.h"
#include "core/program/program_file.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "frontend/synthetic/synthetic.h"
#include "frontend/tflite/model_bytes.h"

namespace systolix::cli {
namespace {

// [NAME=]D0,D1,... with the brackets and spaces of a printed shape allowed.
ShapeOverride parse_shape(const std::string& argument) {
  const size_t equals = argument.rfind('=');
  ShapeOverride result{equals == std::string::npos ? "" : argument.substr(0, equals), {}};
  std::string extents = argument.substr(equals + 1);
  std::erase_if(extents, [](char c) { return c == '[' || c == ']' || c == '(' || c == ')'; });
  const char* const end = extents.data() + extents.size();
  for (const char* at = extents.data(); at != end;) {
    while (*at == ' ') ++at;
    int32_t& extent = result.shape.emplace_back();
    const auto [next, error] = std::from_chars(at, end, extent);
    if (error != std::errc() || extent < 1 || (next != end && *next != ',')) {
      fail("bad-shape", "--shape {}: expected positive numbers with commas, as in 1,224,224,3",
           argument);
    }
    at = next == end ? end : next + 1;
  }
  return result;
}

// The extension counts only where the contents do not tell, so that a damaged program gets an error
// about programs.
bool is_program_file(const std::filesystem::path& path) {
  if (std::error_code error; !is_regular_file(path, error)) return false;
  std::array<uint8_t, 16> start{};
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(start.data()), start.size());
  return looks_like_program(start) || (path.extension() == ".sxb" && !looks_like_model(start));
}

// The text of a layer list or a topology.
std::string read_shapes_file(const Options& options) {
  constexpr uint64_t kMaxBytes = 16 << 20;
  if (options.changes_import()) {
    fail("usage",
         "--shape, --cut-at and --rounding apply only to a .tflite model; edit '{}' instead",
         options.file);
  }
  return read_text_file(options.file, kMaxBytes);
}

Graph load_shrunk_graph(const Options& options) {
  if (options.changes_import()) fail("usage", "--shape, --cut-at and --rounding need a model");
  Graph graph = deserialize_graph(read_file(options.file));
  // The compiler indexes by these, and a file may say anything.
  for (int32_t index = 0; Operator & op : graph.operators) op.origin = index++;
  return graph;
}

}  // namespace

Target target_of(const Options& options) {
  return load_target(options.target.empty() ? "default" : options.target, options.overrides);
}

RtlOptions rtl_options_of(const Options& options) {
  const bool has_rtl = options.engine == "rtl" || options.engine == "systemc";
  if (!has_rtl && (!options.rtl.empty() || options.stalls != 0)) {
    fail("usage", "--rtl and --stalls need --engine rtl or systemc, not {}", options.engine);
  }
  RtlOptions rtl = RtlOptions::from_environment();
  if (!options.rtl.empty()) rtl.sources = options.rtl;
  if (options.stalls != 0) rtl.stall_seed = options.stalls;
  return rtl;
}

ImportOptions import_options_of(const Options& options) {
  ImportOptions result;
  for (const std::string& shape : options.shapes) result.shapes.push_back(parse_shape(shape));
  result.cut_at = options.cut_at;
  if (options.rounding == "litert") {
    result.rounding = Rounding::kLitert;
  } else if (!options.rounding.empty() && options.rounding != "double") {
    fail("usage", "no rounding is named '{}'; there are double and litert", options.rounding);
  }
  return result;
}

Bytes read_model(const std::string& file) {
  if (is_program_file(file)) {
    fail("not-tflite", "'{}' is a compiled program, and this needs the .tflite model", file);
  }
  return read_model_bytes(file);
}

Graph load_graph(const Options& options) {
  const std::string extension =
      lower_case(std::filesystem::path(options.file).extension().string());
  if (extension == kGraphExtension) return load_shrunk_graph(options);
  if (extension == ".yaml" || extension == ".yml") {
    return read_layer_list(read_shapes_file(options), options.file);
  }
  if (extension == ".csv" || extension == ".tsv") {
    Topology topology = read_topology(read_shapes_file(options), options.file);
    for (const std::string& text : topology.notes) note(options.file + ": " + text);
    return std::move(topology.graph);
  }
  return import_model(read_model(options.file), import_options_of(options));
}

Program load_stored_program(const Options& options) {
  if (options.changes_import()) {
    fail("usage", "--shape, --cut-at and --rounding apply to a model, and '{}' is already compiled",
         options.file);
  }
  Program program = load_program(options.file);
  program.target = retarget(program.target, options.target, options.overrides);
  return program;
}

Program load_or_compile(const Options& options) {
  if (is_program_file(options.file)) return load_stored_program(options);
  const Target target = target_of(options);
  return compile(load_graph(options), target);
}

}  // namespace systolix::cli
