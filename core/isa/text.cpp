#include "core/isa/text.h"

#include "core/isa/codec.h"
#include "core/support/error.h"
#include "core/support/text_line.h"

namespace systolix::isa {
namespace {

// The operation is written as a bare word after the keyword.
template <typename T>
constexpr bool kIsOperation = std::is_same_v<T, TransferOp> || std::is_same_v<T, ComputeOp>;

template <typename T>
void write_field(LineWriter& line, std::string_view name, T value, T default_value) {
  if constexpr (kIsOperation<T>) {
    line.word(name_of(value));
  } else if (value != default_value) {
    line(name, value);
  }
}

template <typename T>
void read_field(LineReader& line, std::string_view name, T& value, int64_t min, int64_t max) {
  if constexpr (kIsOperation<T>) {
    value = static_cast<T>(line.word(value_names(value)));
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    line(name, value);
  } else {
    line(name, value, min, max);
  }
}

}  // namespace

template <typename Instruction>
std::string to_text(const Instruction& instruction) {
  static constexpr Instruction kDefaults;
  std::string text;
  LineWriter line(text, Instruction::kName);
  Instruction::for_each_field(
      [&](auto field, auto value, auto initial) { write_field(line, field.name, value, initial); },
      instruction, kDefaults);
  return text;
}

template <typename Instruction>
Instruction parse_instruction(LineReader& line) {
  Instruction instruction;
  Instruction::for_each_field(
      [&]<typename F>(F field, auto& value) {
        read_field(line, field.name, value, F::kMin, F::kMax);
      },
      instruction);
  if constexpr (requires { Instruction::kOverlayFlag; }) {
    Instruction::for_each_field(
        [&](auto field, auto value) {
          if (has_field(instruction, field) || value == decltype(value){}) return;
          fail("bad-assembly", "{} cannot be given {} {}", field.name,
               instruction.has_overlay() ? "with" : "without", Instruction::kOverlayFlag.name);
        },
        instruction);
  }
  return instruction;
}

template std::string to_text(const WeightFetch&);
template std::string to_text(const Transfer&);
template std::string to_text(const Compute&);
template WeightFetch parse_instruction(LineReader&);
template Transfer parse_instruction(LineReader&);
template Compute parse_instruction(LineReader&);

}  // namespace systolix::isa
