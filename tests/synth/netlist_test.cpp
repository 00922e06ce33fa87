// What is synthesized is what was verified: the netlist, simulated in the RTL's place.
#include "api/compile.h"
#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "sim/timing/timing.h"
#include "synth/yosys.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// Puts Yosys's own model in the place of each LUT, carry cell, flip-flop and LUT RAM.
constexpr const char* kExpandCells = R"(read_json {}
delete =A:blackbox
read_verilog -defer +/lattice/cells_sim_ecp5.v
delete =*DP16KD
hierarchy -top systolix
setattr -mod -unset whitebox =*
proc
flatten -wb -noscopeinfo
opt_expr
opt_clean -purge
rename -hide w:* i:* o:* %u %d
select systolix
write_verilog -selected -noattr gates.v
)";

// Returns a folder that the RTL engines take as their sources.
fs::path write_gates(const Hardware& hardware, const fs::path& folder) {
  synthesize(hardware, Family::kEcp5, folder);
  run_yosys("gates", fmt::format(kExpandCells, kNetlistFile), folder);

  // The engines set the top module's parameters, which the netlist no longer has.
  std::string gates = read_text_file(folder / "gates.v");
  for (const RtlParameter& parameter : hardware.rtl_parameters()) {
    gates.insert(gates.rfind("endmodule"), fmt::format("parameter {} = 0;\n", parameter.name));
  }
  write_file(folder / "gates" / "systolix.sv", "`define SYSTOLIX_NETLIST\n" + gates);
  write_file(folder / "gates" / "ecp5_blocks.sv",
             read_file(SYSTOLIX_SOURCE_DIR "/tests/synth/ecp5_blocks.sv"));
  return folder / "gates";
}

TEST_CASE("the ECP5 netlist of tiny gives TFLite's results in the estimated cycles", "[.full]") {
  const Target target = load_target("tiny");
  const TemporaryFolder folder;
  RtlOptions options = RtlOptions::from_environment();
  options.sources = write_gates(target.hardware, folder.path());
  const auto netlist = make_rtl_device(target, options);

  const Fixture model = fixture("keras/flatten");
  const Program program = compile(model.import(), target);
  REQUIRE(!program.segments().empty());
  const RunResult result = run_program(program, *netlist, model.inputs);
  model.check(result.outputs);
  CHECK(result.counters.cycles == estimate(program).cycles);

  // One model leaves most operations unused.
  const HandProgram mixed = random_program(target, /*seed=*/1, /*instructions=*/100);
  CHECK(mixed.run(*netlist).outputs == mixed.run(*make_isa_device(target)).outputs);
}

}  // namespace
}  // namespace systolix
