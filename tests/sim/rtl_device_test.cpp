#include "sim/rtl/device.h"

#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "runtime/runner.h"
#include "sim/rtl/sources.h"
#include "sim/rtl/verilate.h"
#include "tests/support/mirror_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

RunResult run(const MirrorProgram& mirror, Device& device, const Progress& progress = {}) {
  return run_program(mirror.assemble(), device, std::vector{mirror.input()}, progress);
}

std::unique_ptr<Device> either_engine(const Target& target) {
  return GENERATE(true, false) ? make_rtl_device(target) : make_systemc_device(target);
}

TEST_CASE("engines: systemc gives the outputs and counters of rtl, run after run") {
  const auto memory = GENERATE(values<std::vector<std::string>>({
      {},
      {"memory.latency_cycles=1"},
      {"memory.latency_cycles=300", "memory.bytes_per_cycle=1", "clock_mhz=333.3"},
  }));
  const Target target = load_target("tiny", memory);
  const auto rtl = make_rtl_device(target);
  const auto systemc = make_systemc_device(target);
  const auto second_systemc = make_systemc_device(target);
  for (const int pixels : {700, 3}) {
    const MirrorProgram mirror(target, pixels);
    const RunResult expected = run(mirror, *rtl);
    CHECK(expected.outputs.at(0) == mirror.expected_output());
    for (Device* device : {systemc.get(), second_systemc.get()}) {
      const RunResult result = run(mirror, *device);
      CHECK(result.outputs == expected.outputs);
      CHECK(result.counters == expected.counters);
    }
  }
}

TEST_CASE("engines: a long run reports its progress, which changes no count") {
  MirrorProgram mirror(load_target("tiny"));
  const auto device = either_engine(mirror.target);
  const int64_t once = run(mirror, *device).counters.cycles;

  mirror.streams.computes[0].count_y = 300;  // the same line again and again
  std::vector<int64_t> reported;
  const Counters counters =
      run(mirror, *device, [&](int64_t cycles) { reported.push_back(cycles); }).counters;
  CHECK(counters.cycles == once + int64_t{299} * mirror.pixels);
  REQUIRE(reported.size() == 2);
  CHECK((0 < reported[0] && reported[0] < reported[1] && reported[1] < counters.cycles));
}

TEST_CASE("engines: a hang or a fault is exit status 1, and the next run is good") {
  const MirrorProgram good(load_target("tiny"));
  MirrorProgram bad = good;
  const std::string code = GENERATE("hang", "fault");
  if (code == "hang") bad.streams.computes[0].load_tokens = 2;
  if (code == "fault") bad.streams.transfers[1].offset = 4;

  const auto device = either_engine(good.target);
  const Error error = error_of([&] { run(bad, *device); });
  CHECK(error.code() == code);
  CHECK(error.exit_status() == 1);
  CHECK(run(good, *device).outputs.at(0) == good.expected_output());
}

TEST_CASE("engines: the slowest memory is not taken for a hang") {
  const MirrorProgram mirror(load_target("tiny", {"memory.latency_cycles=10000"}), 1024);
  CHECK(run(mirror, *make_rtl_device(mirror.target)).outputs.at(0) == mirror.expected_output());
}

TEST_CASE("engines: RTL from a folder builds in a new cache, with a trace and live assertions") {
  const TemporaryFolder folder;
  for (SourceFile& file : rtl_sources()) {
    if (file.name == "systolix.sv") {
      file.text.insert(file.text.rfind("endmodule"),
                       "always_ff @(posedge clk) assert (!rst_n || !m_axi_bvalid);\n");
    }
    write_file(folder / "my rtl" / file.name, file.text);
  }
  int builds = 0;
  RtlOptions options;
  options.cache = folder / "my $cache";
  options.sources = folder / "my rtl";
  options.trace = folder / "my traces" / "run.vcd";
  options.notify = [&](const std::string& text) { builds += text.starts_with("Building") ? 1 : 0; };

  const MirrorProgram mirror(load_target("tiny"), 8);
  for (int i = 0; i < 2; ++i) {
    CHECK_THAT(error_of([&] { run(mirror, *make_rtl_device(mirror.target, options)); }).what(),
               contains("an assertion in the RTL failed"));
  }
  CHECK(builds == 1);
  CHECK_THAT(read_text_file(options.trace), contains("m_axi_araddr") && contains("\n#100\n"));
}

TEST_CASE("engines: a folder without RTL is refused") {
  const TemporaryFolder folder;
  CHECK(error_of([&] { rtl_sources(folder.path()); }).code() == "no-rtl");
  CHECK(error_of([&] { rtl_sources(folder / "missing"); }).code() == "no-rtl");
}

TEST_CASE("the top module's defaults are the default target's") {
  const std::string top = read_text_file(SYSTOLIX_SOURCE_DIR "/rtl/systolix.sv");
  for (const auto& [name, value] : load_target().hardware.rtl_parameters()) {
    if (!name.ends_with("TARGET_ID"))
      CHECK_THAT(top, contains(fmt::format("int {} = {},", name, value)));
  }
}

TEST_CASE("the RTL passes Verilator's lint with every preset's parameters", "[.lint]") {
  const TemporaryFolder folder;
  const std::string preset = GENERATE(from_range(preset_names()));
  CAPTURE(preset);
  CHECK_NOTHROW(lint_rtl(load_target(preset).hardware, folder.path()));
}

}  // namespace
}  // namespace systolix
