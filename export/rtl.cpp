#include <fmt/format.h>

#include "core/isa/target_file.h"
#include "export/export.h"
#include "export/source_text.h"
#include "sim/rtl/sources.h"

namespace systolix {
namespace {

Substitutions substitutions_for(const Target& target, const std::vector<std::string>& sources) {
  const Hardware& hardware = target.hardware;
  std::vector<std::string> parameters;
  for (const auto& [name, value] : hardware.rtl_parameters()) {
    parameters.push_back(fmt::format("      .{}(32'd{})", name, value));
  }
  return {{"ROWS", fmt::to_string(hardware.rows)},
          {"COLUMNS", fmt::to_string(hardware.columns)},
          {"BUS_BYTES", fmt::to_string(hardware.bus_bytes)},
          {"DATA_BITS", fmt::to_string(hardware.bus_bytes * 8)},
          {"MAX_BURST", fmt::to_string(hardware.max_burst)},
          {"READS", fmt::to_string(isa::kReadsInFlight)},
          {"WRITES", fmt::to_string(isa::kWritesInFlight)},
          {"TARGET_ID", fmt::format("{:#010x}", hardware.identity())},
          {"CLOCK_MHZ", fmt::to_string(target.clock_mhz)},
          {"VERSION", SYSTOLIX_VERSION},
          {"PARAMETERS", fmt::format("{}", fmt::join(parameters, ",\n"))},
          {"CORE_FILES", fmt::format("      - {}", fmt::join(sources, "\n      - "))}};
}

}  // namespace

std::vector<OutputFile> rtl_files(const Target& target, const BoardProfile* board) {
  const std::vector<SourceFile> rtl = rtl_sources();
  std::vector<std::string> names;
  names.reserve(rtl.size());
  for (const SourceFile& file : rtl) names.push_back("rtl/" + file.name);
  const Substitutions substitutions = substitutions_for(target, names);
  std::vector<SourceFile> top = {
      {"README.md", fill_template("rtl_readme.md", substitutions)},
      {"systolix_top.v", fill_template("systolix_top.v", substitutions)},
      {"systolix.core", fill_template("systolix.core", substitutions)},
      {"files.f", fmt::format("{}\nsystolix_top.v\n", fmt::join(names, "\n"))},
      {"target.yaml", to_yaml(target)},
  };
  if (board != nullptr) {
    check_board(*board, target);
    top.push_back({std::string(board->script), fill_template(board->script, substitutions)});
  }
  std::vector<OutputFile> files;
  add_sources(files, top);
  add_sources(files, rtl, "rtl");
  return files;
}

}  // namespace systolix
