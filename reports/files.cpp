#include "reports/files.h"

#include <fmt/core.h>

#include "reports/json.h"
#include "reports/lines.h"

namespace systolix {
namespace {

template <typename Instruction>
Json stream_json(const std::vector<Instruction>& stream) {
  return array_of(stream, [](const Instruction& instruction) {
    Json json;
    Instruction::for_each_field(
        [&]<typename T>(auto field, T value) {
          if constexpr (std::is_enum_v<T>) {
            json[field.name] = name_of(value);
          } else {
            json[field.name] = value;
          }
        },
        instruction);
    return json;
  });
}

}  // namespace

std::string to_text(const ProgramFileReport& report) {
  return line("Program", fmt::format("{} ({})", report.file, size_text(report.file_bytes)));
}

std::string to_json(const ProgramFileReport& report) {
  return dump({{"file", report.file}, {"file_bytes", report.file_bytes}});
}

std::string to_text(const ExportReport& report) {
  return input_lines(report.input_files) +
         line("Exported", fmt::format("{} files in {}; start with its README.md",
                                      report.files.size(), report.folder));
}

std::string to_json(const ExportReport& report) {
  return dump({{"folder", report.folder},
               {"files", report.files},
               {"input_files", array_of(report.input_files, input_file_json)}});
}

std::string instructions_to_json(const Program& program) {
  const auto segment_json = [&](const Segment* segment) {
    const Streams streams = decode_streams(program, *segment);
    return Json{{"weight_fetches", stream_json(streams.weights)},
                {"transfers", stream_json(streams.transfers)},
                {"computes", stream_json(streams.computes)},
                {"compute_layers", segment->compute_layers}};
  };
  return dump({{"target", target_json(program.target)},
               {"segments", array_of(program.segments(), segment_json)}});
}

}  // namespace systolix
