#include "synth/nextpnr.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "synth/tools.h"
#include "synth/yosys.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// One pin feeds a shift register that drives every input, and each output ends in a flip-flop.
// The cells are the FPGA's own, so that nothing is synthesized a second time.
constexpr const char* kShell = R"(module shell(input clk, input serial);
  wire [{0}:0] inputs;
  wire [{1}:1] outputs;
  assign inputs[0] = serial;
  TRELLIS_FF input_port[{0}:1] (.CLK(clk), .LSR(1'b0), .DI(inputs[{0}-1:0]), .Q(inputs[{0}:1]));
  (* keep *) TRELLIS_FF output_port[{1}:1] (.CLK(clk), .LSR(1'b0), .DI(outputs));
  systolix core(.clk(clk){2});
endmodule
)";

void wrap_in_shell(const fs::path& folder) {
  const auto netlist = nlohmann::json::parse(read_text_file(folder / kNetlistFile));
  std::map<std::string, size_t> bits;  // by direction
  std::string connections;
  for (const auto& [name, port] : netlist.at("modules").at("systolix").at("ports").items()) {
    if (name == "clk") continue;
    const std::string direction = port.at("direction");
    const size_t first = bits[direction] + 1;
    bits[direction] += port.at("bits").size();
    connections += fmt::format(",\n    .{}({}s[{}:{}])", name, direction, bits[direction], first);
  }
  write_file(folder / "shell.v", fmt::format(kShell, bits["input"], bits["output"], connections));
  run_yosys("shell",
            fmt::format("read_json {}\nread_verilog shell.v\nhierarchy -top shell\nflatten "
                        "-noscopeinfo\nwrite_json shell.json\n",
                        kNetlistFile),
            folder);
}

// Without the shell's prefix, and without what the tools append to a name.
std::string rtl_name(const std::string& cell) {
  return std::regex_replace(cell, std::regex(R"(^core\.|(\.[0-9]+)*([$\\].*)?$)"), "");
}

Routing read_report(const nlohmann::json& report) {
  Routing routing;
  routing.fmax_mhz = report.at("fmax").front().at("achieved");  // of the only clock
  for (const auto& path : report.at("critical_paths")) {
    if (path.at("from") != path.at("to")) continue;  // from the shell's pin
    CriticalPath& critical = routing.critical_path;
    for (const auto& step : path.at("path")) {
      const std::string type = step.at("type");
      if (type == "clk-to-q") critical.from = rtl_name(step.at("to").at("cell"));
      if (type == "setup") critical.to = rtl_name(step.at("to").at("cell"));
      const bool is_wire = type == "routing" || type == "clk-skew";
      (is_wire ? critical.routing_ns : critical.logic_ns) += step.at("delay").get<double>();
    }
  }
  return routing;
}

}  // namespace

Routing place_and_route(const Part& part, double clock_mhz, uint32_t seed, const fs::path& folder) {
  SYSTOLIX_CHECK(part.family == Family::kEcp5);
  const std::string nextpnr = find_nextpnr();
  wrap_in_shell(folder);
  // The default placer leaves two thirds more wire in this design, and is no quicker.
  Process({nextpnr, "--" + part.device, fmt::format("--speed={}", part.speed_grade),
           "--json=shell.json", "--lpf-allow-unconstrained", fmt::format("--freq={}", clock_mhz),
           "--timing-allow-fail", "--placer=static", fmt::format("--seed={}", seed),
           "--report=nextpnr.json", "--quiet", "--log=nextpnr.log"},
          folder)
      .finish();
  return read_report(nlohmann::json::parse(read_text_file(folder / "nextpnr.json")));
}

}  // namespace systolix
