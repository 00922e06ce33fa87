#include "synth/yosys.h"

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "sim/rtl/sources.h"
#include "synth/tools.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// Copies the RTL into the folder, and returns the command that reads it. WebAssembly has no
// threads.
std::string read_command(const Hardware& hardware, const fs::path& folder,
                         const fs::path& rtl = {}) {
  std::string command = "read_slang --threads 1 --ignore-assertions --top systolix";
  for (const auto& [name, value] : hardware.rtl_parameters()) {
    command += fmt::format(" -G{}=32'd{}", name, value);
  }
  for (const SourceFile& file : rtl_sources(rtl)) {
    write_file(folder / "rtl" / file.name, file.text);
    command += " rtl/" + file.name;
  }
  return command + '\n';
}

std::string synthesis_commands(Family family) {
  // ECP5's wide LUTs take up to twice the room, and are no faster here. Its flow ends by naming
  // each cell after any net nearby; a critical path reads better with flip-flops named after their
  // own registers.
  if (family == Family::kEcp5) {
    return "synth_ecp5 -top systolix -nowidelut -run :check\n"
           "rename -wire t:TRELLIS_FF\n"
           "blackbox =A:whitebox\n";
  }
  return fmt::format("synth_xilinx -top systolix -family {} -flatten -noiopad -noclkbuf\n",
                     family == Family::kSeries7 ? "xc7" : "xcup");
}

// What one cell of each type takes. A type that is missing here is an error, and never free.
const Resources& cost_of(const std::string& type) {
  constexpr auto luts = [](int count) { return Resources{.luts = count}; };
  constexpr Resources kFlipFlop{.flip_flops = 1};
  constexpr Resources kDsp{.dsps = 1};
  constexpr Resources kBlockRam{.block_rams = 1};
  constexpr Resources kHalfBlockRam{.block_rams = 0.5};
  constexpr Resources kBesideLuts;  // a slice's own multiplexers and carry chain
  // clang-format off
  static const std::map<std::string, Resources> costs = {
      // ECP5. A LUT RAM has four LUTs of storage and two for its write port.
      {"LUT4", luts(1)}, {"CCU2C", luts(2)}, {"TRELLIS_DPR16X4", luts(6)},
      {"PFUMX", kBesideLuts}, {"L6MUX21", kBesideLuts},
      {"TRELLIS_FF", kFlipFlop}, {"MULT18X18D", kDsp}, {"DP16KD", kBlockRam},
      // 7-series and UltraScale+.
      {"INV", luts(1)}, {"LUT1", luts(1)}, {"LUT2", luts(1)}, {"LUT3", luts(1)},
      {"LUT5", luts(1)}, {"LUT6", luts(1)}, {"SRL16E", luts(1)}, {"SRLC32E", luts(1)},
      {"RAM32X1D", luts(2)}, {"RAM64X1D", luts(2)}, {"RAM128X1D", luts(4)},
      {"RAM32M", luts(4)}, {"RAM64M", luts(4)}, {"RAM32M16", luts(8)}, {"RAM64M8", luts(8)},
      {"RAM256X1D", luts(8)}, {"RAM32X16DR8", luts(8)},
      {"MUXF7", kBesideLuts}, {"MUXF8", kBesideLuts}, {"MUXF9", kBesideLuts},
      {"CARRY4", kBesideLuts}, {"CARRY8", kBesideLuts},
      {"FDRE", kFlipFlop}, {"FDSE", kFlipFlop}, {"DSP48E1", kDsp}, {"DSP48E2", kDsp},
      {"RAMB18E1", kHalfBlockRam}, {"RAMB18E2", kHalfBlockRam},
      {"RAMB36E1", kBlockRam}, {"RAMB36E2", kBlockRam}};
  // clang-format on
  const auto found = costs.find(type);
  if (found == costs.end()) fail_internal("Yosys made a cell of the unknown type {}", type);
  return found->second;
}

// A quiet Yosys tells only its log where the SystemVerilog is wrong.
std::string source_errors_in(const fs::path& log) {
  std::string errors;
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(": error: ") != std::string::npos) errors += line + '\n';
  }
  return errors;
}

nlohmann::json statistics_after(const std::string& script, const fs::path& folder) {
  run_yosys("synth", script + "tee -q -o stat.json stat -top systolix -json\n", folder);
  return nlohmann::json::parse(read_text_file(folder / "stat.json"));
}

}  // namespace

void run_yosys(const std::string& name, const std::string& script, const fs::path& folder) {
  const std::string yosys = find_yosys();
  write_file(folder / (name + ".ys"), script);
  try {
    Process({yosys, "-q", "-l", name + ".log", name + ".ys"}, folder).finish();
  } catch (const InternalError& error) {
    throw InternalError(error.what() + source_errors_in(folder / (name + ".log")));
  }
}

Synthesis synthesize(const Hardware& hardware, Family family, const fs::path& folder,
                     const fs::path& rtl) {
  const nlohmann::json statistics = blaming_rtl(rtl, [&] {
    return statistics_after(read_command(hardware, folder, rtl) + synthesis_commands(family) +
                                fmt::format("check -assert\nwrite_json {}\n", kNetlistFile),
                            folder);
  });
  const std::string creator = statistics.at("creator");
  Synthesis synthesis{.tool = creator.substr(0, creator.find(" (")), .used = {}};
  for (const auto& [type, number] : statistics.at("design").at("num_cells_by_type").items()) {
    const Resources& cost = cost_of(type);
    const int count = number;
    synthesis.used.luts += count * cost.luts;
    synthesis.used.flip_flops += count * cost.flip_flops;
    synthesis.used.dsps += count * cost.dsps;
    synthesis.used.block_rams += count * cost.block_rams;
  }
  return synthesis;
}

int64_t count_ram_bits(const Hardware& hardware, const fs::path& folder) {
  return statistics_after(read_command(hardware, folder), folder)
      .at("design")
      .at("num_memory_bits");
}

}  // namespace systolix
