#include "export/export.h"

#include <set>

#include "api/export.h"
#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "runtime/driver/systolix_platform.h"
#include "sim/rtl/rtl_board.h"
#include "sim/rtl/shared_library.h"
#include "tests/cli/shell.h"
#include "tests/support/fixtures.h"
#include "tests/support/mirror_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFakeRoot = R"(CPPFLAGS=-DSYSTOLIX_ROOT='"."')";
constexpr const char* kBufferClass = "sys/class/u-dma-buf/udmabuf0";

struct ExportedC {
  ExportedC(const Program& program, const std::vector<Value>& inputs,
            const std::vector<Value>& outputs)
      : target(program.target) {
    write_outputs({.folders = {{folder.path(), "c", c_files(program, inputs, outputs)}}});
  }
  explicit ExportedC(const MirrorProgram& mirror)
      : ExportedC(mirror.assemble(), {mirror.input()}, {mirror.expected_output()}) {}

  void make(const Command& arguments) const {
    Command command = {"make", "-j2", "CFLAGS=-O2 -fPIC -Wall -Wextra -Werror",
                       "CXXFLAGS=-fPIC -Wall -Wextra -Werror -Wno-psabi"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    Process(command, folder.path()).finish();
  }

  // The exit status of main(), with the RTL as its board.
  int run_on_rtl(uint32_t memory_bytes = 1 << 22, uint32_t time_limit = 1 << 22) const {
    write_file(folder / "ports/test.c",
               read_file(SYSTOLIX_SOURCE_DIR "/tests/support/test_port.c"));
    make({"PORT=test", "LDFLAGS=-shared"});
    RtlBoard board(target, RtlOptions::from_environment());
    std::vector<uint8_t> memory(memory_bytes, 0x5a);
    const fs::path library = folder / "run_model";
    *static_cast<systolix_platform*>(load_symbol(library.c_str(), "test_platform")) = {
        port_of(board),
        {memory.data(), board.map({memory, {}, {}, {}})[0], memory_bytes},
        time_limit};
    return reinterpret_cast<int (*)()>(load_symbol(library.c_str(), "main"))();
  }

  // Plain files stand in for Linux's devices, with registers that say that a run is done.
  void fake_uio() const {
    std::vector<uint32_t> registers(64);
    registers[SYSTOLIX_REG_ISA_VERSION / 4] = SYSTOLIX_ISA_VERSION;
    registers[SYSTOLIX_REG_TARGET_ID / 4] = target.hardware.identity();
    registers[SYSTOLIX_REG_STATUS / 4] = SYSTOLIX_STATUS_DONE;
    write_file(folder / "sys/class/uio/uio0/name", "systolix2\n");
    write_file(folder / "sys/class/uio/uio12/name", "systolix@43c00000\n");
    write_file(folder / "dev/uio12", Bytes(registers).as<uint8_t>());
  }

  void fake_buffer() const {
    const fs::path buffer = folder / kBufferClass;
    write_file(buffer / "phys_addr", "0x0000000018000000\n");
    write_file(buffer / "size", "1048576\n");
    write_file(buffer / "sync_for_device", "");
    write_file(buffer / "sync_for_cpu", "");
    write_file(folder / "dev/udmabuf0", std::string(1048576, 0));
  }

  Target target;
  TemporaryFolder folder;
};

// Appends the fixture as a host step, with inputs and outputs of its own.
void add_host_step(const Fixture& fixture, Program& program, std::vector<Value>& inputs,
                   std::vector<Value>& outputs) {
  const auto place = [](const std::vector<Value>& values, isa::Region region, int64_t& end) {
    std::vector<ProgramTensor> tensors;
    for (const Value& value : values) {
      tensors.push_back({"tensor", "", kNoModelTensor, value.type, value.shape, {}, region, end});
      end += (tensors.back().byte_size() + 3) / 4 * 4;
    }
    return tensors;
  };
  const auto append = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  const HostStep step = {fixture.import(),
                         place(fixture.inputs, isa::Region::kInputs, program.input_bytes),
                         place(fixture.outputs, isa::Region::kOutputs, program.output_bytes)};
  program.steps.emplace_back(step);
  append(program.inputs, step.inputs);
  append(program.outputs, step.outputs);
  append(inputs, fixture.inputs);
  append(outputs, fixture.outputs);
}

// A segment, and then a host step for each group of fixtures, which covers every operator.
// Only the host steps' outputs are checked.
ExportedC export_every_operator() {
  const MirrorProgram mirror(load_target("tiny"));
  Program program = mirror.assemble();
  program.outputs.clear();
  std::vector inputs = {mirror.input()};
  std::vector<Value> outputs;
  std::set<std::string> groups;
  for (const Fixture& fixture : fixtures()) {
    if (fixture.approximate) continue;
    if (groups.insert(fixture.name.substr(0, fixture.name.find('/'))).second) {
      add_host_step(fixture, program, inputs, outputs);
    }
  }
  CHECK(groups.size() > 80);
  return {program, inputs, outputs};
}

TEST_CASE("export c: main() passes on the RTL, and tells each way of failing") {
  const MirrorProgram mirror(load_target("tiny"));
  Program program = mirror.assemble();
  program.outputs[0].name = "\"}; ?\?/ %s \\\n*/ \xc3\xa9";
  const ExportedC exported(program, {mirror.input()}, {mirror.expected_output()});
  CHECK(exported.run_on_rtl() == 0);
  CHECK(exported.run_on_rtl(/*memory_bytes=*/8192) == 2);
  CHECK(exported.run_on_rtl(/*memory_bytes=*/12288, /*time_limit=*/500) == 1);
  CHECK_FALSE(fs::exists(exported.folder / "host"));

  CHECK(ExportedC(program, {mirror.input()}, {mirror.input()}).run_on_rtl() == 1);
  ExportedC for_other_hardware{MirrorProgram(load_target("ecp5"))};
  for_other_hardware.target = mirror.target;
  CHECK(for_other_hardware.run_on_rtl() == 2);
}

TEST_CASE("export c: host steps of every operator build without libraries, and equal TFLite") {
  CHECK(export_every_operator().run_on_rtl() == 0);
}

TEST_CASE("export c: the UIO port finds its device and hands the buffers over") {
  const MirrorProgram mirror(load_target("tiny"));
  Program program = mirror.assemble();
  program.outputs.clear();  // a file computes nothing
  const ExportedC exported(program, {mirror.input()}, {});
  exported.make({kFakeRoot});
  const auto run = [&] { return Process({"./run_model"}, exported.folder.path()).finish(); };
  CHECK_THAT(error_of(run).what(), contains("no UIO device is named systolix"));
  exported.fake_uio();
  CHECK_THAT(error_of(run).what(), contains("cannot read") && contains("udmabuf0/phys_addr"));
  exported.fake_buffer();
  CHECK_THAT(run(), contains("PASS"));

  const Bytes registers(read_file(exported.folder / "dev/uio12"));
  CHECK(registers.as<uint32_t>()[SYSTOLIX_REG_REGION_BASE / 4 + SYSTOLIX_REGION_OUTPUTS] ==
        0x1800'2000);
  const fs::path buffer = exported.folder / kBufferClass;
  const std::string tensors = "0x0000100000000801\n0x0000200000000801\n";
  CHECK(read_text_file(buffer / "sync_for_device").ends_with("\n" + tensors));
  CHECK(read_text_file(buffer / "sync_for_cpu") == tensors);
}

TEST_CASE("export c: both ports build for Arm and RISC-V, where host steps equal TFLite",
          "[.full]") {
  const auto [triple, emulator] = GENERATE(table<std::string, std::string>({
      {"arm-linux-gnueabihf", "qemu-arm"},
      {"riscv64-linux-gnu", "qemu-riscv64"},
  }));
  CAPTURE(triple);
  const ExportedC exported = export_every_operator();
  const std::string prefix = "CROSS_COMPILE=" + triple + "-";
  exported.make({prefix, kFakeRoot, "LDFLAGS=-static", "CXXFLAGS=-O2 -Wall -Werror -Wno-psabi"});
  exported.fake_uio();
  exported.fake_buffer();
  CHECK_THAT(Process({emulator, "run_model"}, exported.folder.path()).finish(), contains("PASS"));

  // On bare metal, the driver needs nothing but what compilers themselves call.
  exported.make({prefix, "-B", "systolix_driver.o", "systolix_model.o", "ports/bare_metal.o",
                 "CFLAGS=-O2 -Wall -Wextra -Werror -ffreestanding -fno-pic",
                 "CPPFLAGS=-DSYSTOLIX_COHERENT -DSYSTOLIX_REGISTERS=0x43c00000"});
  const Command link = {triple + "-ld",
                        "--defsym=memset=systolix_run",
                        "--defsym=memcpy=systolix_run",
                        "--entry=systolix_run",
                        "systolix_driver.o",
                        "systolix_model.o",
                        "ports/bare_metal.o"};
  CHECK_NOTHROW(Process(link, exported.folder.path()).finish());
}

TEST_CASE("export: the commands write folders, and refuse bad arguments with nothing written") {
  const Shell shell;
  CHECK_THAT(shell.output_of("export rtl --target zynq7020 --board pynq-z2 -o 'my rtl' --json"),
             contains("pynq_z2.tcl"));
  shell.output_of("export c model.tflite --target 'my rtl/target.yaml' --input x.npy -o 'my c'");
  const std::string identity = fmt::format("{:#010x}", load_target("zynq7020").hardware.identity());
  CHECK_THAT(read_text_file(shell / "my c/README.md"), contains(identity));
  CHECK_FALSE(fs::exists(shell / "my c/host"));  // a classifier needs no C++

  CHECK_THAT(shell.refusal_of("export"), contains("systolix export --help"));
  CHECK_THAT(shell.refusal_of("export c -o new"), contains("systolix export c --help"));
  CHECK_THAT(shell.refusal_of("export c x.npy -o new"), contains("no TFLite model"));
  CHECK_THAT(shell.refusal_of("export rtl --board pynq-z2 -o new"), contains("zynq7020"));
  CHECK_THAT(shell.refusal_of("export rtl -o x.npy"), contains("cannot write"));
}

TEST_CASE("export: a program's text is never in memory as a whole") {
  const Shell shell;
  write_file(shell / "wide.yaml", "input: [1, 4096]\nlayers: [{type: dense, units: 6144}]\n");
  const int64_t compile = shell.peak_kib_of("compile wide.yaml -o p.sxb");
  CHECK(shell.peak_kib_of("export c wide.yaml -o c") < 2 * compile);
  CHECK(shell.peak_kib_of("export testbench wide.yaml -o bench") < 2 * compile);

  // With large tensors, the run that gives the stored outputs is what counts.
  write_file(shell / "image.yaml",
             "input: [1, 720, 1280, 3]\nlayers: [{type: conv, filters: 8, kernel: 1}]\n");
  shell.write("image.bin", Bytes(std::vector<uint8_t>(720 * 1280 * 3)));
  CHECK(shell.peak_kib_of("export c image.yaml -o c") <
        2 * shell.peak_kib_of("run image.yaml -i image.bin -o out"));
}

TEST_CASE("export rtl: the folder passes lint, with its top read as plain Verilog") {
  const TemporaryFolder folder;
  const Target target = load_target("ecp5", {"axi_bits=256", "array.rows=16"});
  export_rtl(target, {folder.path()});
  CHECK_NOTHROW(Process({"verilator", "--lint-only", "-Wall", "+1364-2001ext+v", "-f", "files.f"},
                        folder.path())
                    .finish());
  CHECK_THAT(read_text_file(folder / "systolix_top.v"),
             contains(fmt::format(".TARGET_ID(32'd{})", target.hardware.identity())));
}

TEST_CASE("export rtl: the folder's target file gives the same target") {
  const TemporaryFolder folder;
  const auto check = [&](const Target& target) {
    std::vector<OutputFile> files = rtl_files(target);
    std::erase_if(files, [](const OutputFile& file) { return file.path != "target.yaml"; });
    replace_files({{folder / "target.yaml", files.at(0).contents}});
    Target stored = load_target(folder / "target.yaml");
    stored.name = target.name;
    CHECK(stored == target);
  };
  for (const std::string& preset : preset_names()) check(load_target(preset));
  for (int kib = 12; kib < 200; ++kib) {
    CAPTURE(kib);
    const std::string size = fmt::format("on_chip_kib={}", kib);
    check(load_target("tiny", {size, "memory.latency_cycles=7", "clock_mhz=33.3"}));
    check(load_target("tiny", {size, fmt::format("banks={}", 1 + kib % 16)}));
  }
}

TEST_CASE("export rtl: a board's project needs a target that the board can hold and serve") {
  const Shell shell;
  const std::string command = "export rtl --board pynq-z2 --target zynq7020 -o ";
  shell.output_of(command + "mine --set axi_bits=32 --set clock_mhz=150");
  CHECK_THAT(read_text_file(shell / "mine/pynq_z2.tcl"),
             contains("UNTRIED") && contains("MHZ 150\n"));
  for (const auto& [setting, cause] : {std::pair("part=LFE5U-85F", "the board has an xc7z020"),
                                       {"pack_dsp=false", "353 DSPs of 220"},
                                       {"on_chip_kib=1024", "block RAMs of 140"},
                                       {"axi_bits=128", "axi_bits is 128"},
                                       {"max_burst=32", "max_burst is 32"},
                                       {"clock_mhz=200", "clock_mhz is 200"}}) {
    CHECK_THAT(shell.refusal_of(command + "new --set " + setting),
               contains("wrong-board") && contains(cause));
  }
}

}  // namespace
}  // namespace systolix
