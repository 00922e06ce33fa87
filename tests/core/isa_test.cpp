#include "core/isa/isa.h"

#include <random>

#include "core/isa/codec.h"
#include "core/isa/generator/description.h"
#include "core/isa/text.h"
#include "core/support/text_line.h"
#include "tests/support/test.h"

namespace systolix::isa {
namespace {

template <typename Instruction>
std::vector<uint8_t> bytes_of(const Instruction& instruction) {
  std::vector<uint8_t> bytes(Instruction::kBytes);
  encode(instruction, bytes);
  return bytes;
}

template <typename Instruction>
void check_round_trips() {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100; ++i) {
    Instruction instruction;
    Instruction::for_each_field(
        [&]<typename F, typename T>(F, T& value) {
          const auto any = F::kMin + static_cast<int64_t>(random() % (F::kMax - F::kMin + 1));
          value = static_cast<T>(std::array{F::kMin, F::kMax, any}[random() % 3]);
        },
        instruction);
    Instruction::for_each_field(
        [&](auto field, auto& value) {
          if (!has_field(instruction, field)) value = {};
        },
        instruction);
    const std::string text = to_text(instruction);
    CAPTURE(text);
    CHECK(decode<Instruction>(bytes_of(instruction)) == instruction);
    LineReader line(text);
    CHECK(parse_instruction<Instruction>(line) == instruction);
    line.end();
  }
}

std::string generator_error(const std::string& yaml) {
  try {
    isa_generator::parse_description("version: 1\n" + yaml);
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

// A fault in the generator would fool the C++ and the RTL alike, so these were encoded by hand.
TEST_CASE("instructions have the bits that the manual gives", "[core]") {
  CHECK(bytes_of(WeightFetch{0x12345678, 0x90}) ==
        std::vector<uint8_t>{0x78, 0x56, 0x34, 0x12, 0x90, 0, 0, 0});

  std::vector<uint8_t> transfer{0x5a, 0x01, 0x08, 0, 0, 0,    0xf0, 0xff, 0xff, 0xff, 0x07, 0,
                                0,    0,    0,    0, 0, 0x80, 0,    0,    0x08, 0,    0x08};
  transfer.resize(32);
  CHECK(bytes_of(Transfer{.op = TransferOp::kStore,
                          .region = Region::kOutputs,
                          .after_stores = true,
                          .compute_tokens = 2,
                          .offset = 1,
                          .row_stride = -2,
                          .length = 16}) == transfer);

  std::vector<uint8_t> compute{0x32, 0x00, 0xf0, 0x01, 0x10, 0x10, 0x00,
                               0x01, 0x70, 0x00, 0xfe, 0xff, 0xff};
  compute.resize(64);
  compute[47] = 0x60;  // init and finish, from bit 380
  compute[50] = 0xfe;  // the top of output_min, and output_max from bit 402
  compute[51] = 0x01;
  compute[60] = 0x10;  // lanes, from bit 484
  compute[61] = 0x08;  // tail_lanes, from bit 491
  CHECK(bytes_of(Compute{.op = ComputeOp::kConvolve,
                         .load_tokens = 3,
                         .overlap = 15,
                         .count_x = 7,
                         .source = -2,
                         .init = Init::kBias,
                         .finish = true}) == compute);
}

TEST_CASE("every field survives bytes and text", "[core]") {
  check_round_trips<WeightFetch>();
  check_round_trips<Transfer>();
  check_round_trips<Compute>();
}

TEST_CASE("a value that does not fit is an error, and is not masked", "[core]") {
  CHECK_THAT(error_of([] { bytes_of(Compute{.count_x = Compute::kMaxCountX + 1}); }).what(),
             contains("count_x = 4096"));
  CHECK(error_of([] { bytes_of(Compute{.pad = -129}); }).code() == "internal");
  CHECK(error_of([] { bytes_of(Transfer{.rows = 0}); }).code() == "internal");
}

TEST_CASE("a field that the overlay hides cannot be given", "[core]") {
  const auto error_in = [](std::string_view text) {
    LineReader line(text);
    return std::string(error_of([&] { parse_instruction<Compute>(line); }).what());
  };
  CHECK_THAT(error_in("compute add total=sum"),
             contains("total cannot be given without uses_registers"));
  CHECK_THAT(error_in("compute add uses_registers fraction_x=1"),
             contains("fraction_x cannot be given with uses_registers"));
  CHECK(error_of([] { bytes_of(Compute{.total_register = 1}); }).code() == "internal");
}

TEST_CASE("decoding refuses what no encoder writes", "[core]") {
  const auto error_with = [](size_t index, uint8_t byte) {
    std::vector<uint8_t> slot = bytes_of(Transfer{});
    slot.resize(64);
    slot[index] = byte;
    return std::string(error_of([&] { decode<Transfer>(slot); }).what());
  };
  CHECK_THAT(error_with(0, 3), contains("op = 3"));
  CHECK_THAT(error_with(17, 0), contains("length = 0"));
  CHECK_THAT(error_with(Transfer::kUsedBits / 8, 1 << Transfer::kUsedBits % 8),
             contains("reserved"));
  CHECK_THAT(error_with(63, 1), contains("reserved"));
}

TEST_CASE("the generator refuses an inconsistent description", "[core]") {
  const auto with_fields = [](const std::string& fields) {
    return generator_error("instructions: {i: {bytes: 8, meaning: m, fields: {" + fields + "}}}");
  };
  CHECK(with_fields("a: [u32, m], b: [s32, m, -1]") == "no error");
  CHECK_THAT(with_fields("a: [u32, m], b: [u32, m], c: [bool, m]"), contains("'c' does not fit"));
  CHECK_THAT(with_fields("a: [u8, m], a: [u8, m]"), contains("twice"));
  CHECK_THAT(with_fields("a: [s8, m, 128]"), contains("default"));
  CHECK_THAT(with_fields("a: [colour, m]"), contains("unknown type"));
  const auto with_overlay = [](const std::string& rest) {
    return generator_error(
        "instructions: {i: {bytes: 8, meaning: m, fields: {a: [u8, m], f: [bool, m]}, "
        "overlay: {name: o, when: f, from: a, " +
        rest + "}}}");
  };
  CHECK(with_overlay("to: a, fields: {b: [u8, m]}") == "no error");
  CHECK_THAT(with_overlay("to: a, fields: {b: [u7, m]}"), contains("do not fill"));
  CHECK_THAT(with_overlay("to: z, fields: {b: [u8, m]}"), contains("no field 'z'"));
  CHECK_THAT(generator_error("enums: {e: {bits: 1, values: {a: m, b: m, c: m}}}"),
             contains("more values"));
  CHECK_THAT(generator_error("registers:\n  a: {offset: 0, count: 2, access: read, meaning: m}\n"
                             "  b: {offset: 4, access: read, meaning: m}"),
             contains("line 4"));
}

}  // namespace systolix::isa
