// Programs as files and as text.
#include <zlib.h>

#include <cstring>
#include <map>

#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/program/program_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

std::vector<ProgramTensor> in_scratch(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<ProgramTensor> tensors;
  for (const Port& port : ports) {
    const Tensor& tensor = graph.tensors[port.tensor];
    tensors.push_back(
        {tensor.name, "", kNoModelTensor, tensor.type, tensor.shape, tensor.quantization});
  }
  return tensors;
}

// One with something in every part of the format.
Program sample_program() {
  Program program = random_program(load_target("tiny"), 1, 6).build();
  program.scratch_bytes = 1 << 16;
  program.host_macs = 5;
  program.inputs[0].name = "a \"name\" # with\n\\x41 in it, é";
  program.inputs[0].signature_name = "x";
  program.inputs[0].quantization = {{0.1F}, {3}};
  program.layers.push_back({"second", {{4, "CONV_2D"}, {5, "ADD"}}, "somehow", {1, 2}, 1LL << 40});
  auto& segment = std::get<Segment>(program.steps[0]);
  segment.compute_layers.back() = 1;
  segment.probes.push_back({3, DataType::kInt8, {2, 3}, 1, 100, 1, {{2, 3, -5}, {2, 1, 1}}});

  const Graph graph = fixture("SOFTMAX").import();
  program.steps.emplace_back(
      HostStep{graph, in_scratch(graph, graph.inputs), in_scratch(graph, graph.outputs)});
  program.constants.resize(program.constants.size() + 64, 7);
  program.steps.emplace_back(
      append_streams(program.constants, {{}, {{}}, {}}, program.target.hardware));
  return program;
}

void renew_checksum(std::vector<uint8_t>& file) {
  const uint32_t sum = crc32_z(0, file.data(), file.size() - 4);
  std::memcpy(&file[file.size() - 4], &sum, 4);
}

std::string load_error(const std::vector<uint8_t>& file) {
  return error_of([&] { deserialize_program(file); }).code();
}

std::string assembly_error(const std::string& text) {
  const Error error = error_of([&] { assemble(text, "t.s", load_target("tiny")); });
  CHECK(error.exit_status() == 2);
  return error.what();
}

}  // namespace

TEST_CASE("a stored program loads as it was", "[core]") {
  const Program program = sample_program();
  const TemporaryFolder folder;
  save_program(folder / "p.sxb", program);
  const Program loaded = load_program(folder / "p.sxb");
  CHECK(loaded.target == program.target);
  CHECK(loaded.constants == program.constants);
  CHECK(loaded.inputs == program.inputs);
  CHECK(loaded.outputs == program.outputs);
  CHECK(loaded.layers == program.layers);
  CHECK(loaded.host_macs == program.host_macs);
  CHECK(*loaded.segments()[0] == *program.segments()[0]);
  CHECK(loaded.host_operators().at(0) == "SOFTMAX");
  CHECK(loaded.host_operators() == program.host_operators());
  CHECK(serialize_program(loaded) == serialize_program(program));
}

TEST_CASE("a damaged program file is refused with its cause", "[core]") {
  std::vector<uint8_t> file = serialize_program(sample_program());
  CHECK(load_error({}) == "truncated-program");
  CHECK(load_error({file.begin(), file.end() - 1}) == "truncated-program");
  CHECK(load_error(std::vector<uint8_t>(100, 'x')) == "not-a-program");
  const Bytes model = fixture("SOFTMAX").model;
  CHECK(load_error({model.begin(), model.end()}) == "not-a-program");

  for (size_t at = 12; at < file.size(); at += 37) {
    file[at] ^= 4;
    CHECK(load_error(file) == "corrupt-program");
    file[at] ^= 4;
  }
  file.push_back(0);
  CHECK(load_error(file) == "corrupt-program");
}

TEST_CASE("changed tables with a right checksum load soundly or not at all", "[core]") {
  const Program program = sample_program();
  const std::vector<uint8_t> file = serialize_program(program);
  std::map<std::string, int> outcomes;
  for (size_t at = 12; at < file.size() - program.constants.size(); at += 4) {
    for (const uint8_t change : {0x04, 0x80}) {
      std::vector<uint8_t> changed = file;
      changed[at + (change == 0x80 ? 3 : 0)] ^= change;
      renew_checksum(changed);
      try {
        check_program(deserialize_program(changed));
      } catch (const UserError& error) {
        ++outcomes[error.code()];
      }
    }
  }
  CHECK(outcomes["newer-program"] >= 2);  // the format's version and the instruction set's
  CHECK(outcomes["invalid-program"] > 0);
  CHECK(outcomes["corrupt-program"] > 0);
}

TEST_CASE("offsets and indices of a program are checked", "[core]") {
  Program program = sample_program();
  auto& segment = std::get<Segment>(program.steps[0]);
  SECTION("tensor") { program.outputs[0].offset = 4; }
  SECTION("region") { program.scratch_bytes += 1; }
  SECTION("stream") { segment.transfers.end = 1 << 30; }
  SECTION("layer") { segment.compute_layers[0] = 2; }
  SECTION("probe") { segment.probes[0].address = 4; }
  SECTION("host step") { std::get<HostStep>(program.steps[1]).outputs.clear(); }
  SECTION("hardware") { program.target.hardware.rows = 128; }
  CHECK(load_error(serialize_program(program)) == "invalid-program");
}

TEST_CASE("disassembly assembles to the same bytes", "[core]") {
  const Program program = sample_program();
  const Program again = assemble(disassemble(program), "t.s", load_target());
  CHECK(serialize_program(again) == serialize_program(program));
  CHECK_THAT(assembly_error(disassemble(program, Listing::kBrief)), contains("a brief listing"));
}

TEST_CASE("streams that outgrow their place move behind the data", "[core]") {
  const Program program = assemble(
      "\xef\xbb\xbfsegment at=0\r\n\tcompute wait # one\r\n compute add count_x = 0x10 finish\r\n"
      "data offset=64 bytes=0aFF",
      "t.s", load_target("tiny"));
  const Segment& segment = *program.segments()[0];
  CHECK(segment.computes == ByteRange{128, 256});
  CHECK(program.constants[65] == 0xff);
  CHECK(decode_streams(program, segment).computes[1] ==
        isa::Compute{.op = isa::ComputeOp::kAdd, .count_x = 16, .finish = true});
}

TEST_CASE("a mistake in assembly names its line and what is allowed", "[core]") {
  CHECK_THAT(assembly_error("segment\ncompute add count_x=0"),
             contains("t.s:2: count_x is '0'; it must be a whole number from 1 to 4095"));
  CHECK_THAT(assembly_error("segment\ntransfer move"), contains("one of wait, load, store"));
  CHECK_THAT(assembly_error("segment\ntransfer load lenght=4"), contains("no key 'lenght'"));
  CHECK_THAT(assembly_error("segment\ntransfer load rows=2 rows=2"), contains("twice"));
  CHECK_THAT(assembly_error("segment\ntransfer load rows"), contains("needs a value"));
  CHECK_THAT(assembly_error("compute wait"), contains("under a segment line"));
  CHECK_THAT(assembly_error("data bytes=abc"), contains("two hexadecimal digits"));
  CHECK_THAT(assembly_error("input name=\"x"), contains("quote"));
  CHECK_THAT(assembly_error("hello"), contains("unknown keyword"));
  CHECK_THAT(assembly_error("output shape=4"), contains("outside its region"));
  CHECK_THAT(assembly_error("# nothing"), contains("no segment"));
}

}  // namespace systolix
