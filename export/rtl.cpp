#include <fmt/format.h>

#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "export/export.h"
#include "export/source_text.h"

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

std::vector<SourceFile> export_rtl(const Target& target, const std::string& board) {
  if (!board.empty() && !target.part.starts_with("xc7z020")) {
    fail("wrong-board", "the PYNQ-Z2 has an xc7z020, but the target's part is {}; try {}",
         target.part, "--target zynq7020");
  }
  std::vector<SourceFile> rtl = rtl_sources();
  std::vector<std::string> names;
  for (SourceFile& file : rtl) {
    file.name.insert(0, "rtl/");
    names.push_back(file.name);
  }
  const Substitutions substitutions = substitutions_for(target, names);
  std::vector<SourceFile> files = {
      {"README.md", fill_template("rtl_readme.md", substitutions)},
      {"systolix_top.v", fill_template("systolix_top.v", substitutions)},
      {"systolix.core", fill_template("systolix.core", substitutions)},
      {"files.f", fmt::format("{}\nsystolix_top.v\n", fmt::join(names, "\n"))},
      {"target.yaml", to_yaml(target)},
  };
  if (!board.empty()) files.push_back({"pynq_z2.tcl", fill_template("pynq_z2.tcl", substitutions)});
  files.insert(files.end(), rtl.begin(), rtl.end());
  return files;
}

}  // namespace systolix
