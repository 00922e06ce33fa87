#include "core/isa/generator/emit.h"

namespace systolix::isa_generator {
namespace {

constexpr const char* kPreamble = R"(// clang-format off
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace systolix::isa {

// Some bits hold one set of fields while their instruction's overlay flag is set, and another while
// it is clear. A field that is absent is zero.
enum class Present : uint8_t { kAlways, kWithFlag, kWithoutFlag };

// Where a field lies in its instruction, and the values that it may hold.
template <int Offset, int Bits, int64_t Min, int64_t Max, Present When = Present::kAlways>
struct Field {
  static constexpr int kOffset = Offset;
  static constexpr int kBits = Bits;
  static constexpr int64_t kMin = Min;
  static constexpr int64_t kMax = Max;
  static constexpr Present kWhen = When;
  std::string_view name;
};
)";

std::string camel(const std::string& name) {
  std::string result;
  char previous = '_';
  for (const char letter : name) {
    if (letter != '_') result += previous == '_' ? static_cast<char>(std::toupper(letter)) : letter;
    previous = letter;
  }
  return result;
}

std::string type_of(const Field& field) {
  if (field.is_number()) return field.bits == 32 ? "int64_t" : "int32_t";
  return field.kind == Field::Kind::kBool ? "bool" : camel(field.type);
}

std::string initializer_of(const Field& field) {
  if (field.is_number()) return std::to_string(field.default_value);
  return field.kind == Field::Kind::kBool ? "false" : "{}";
}

void emit_enum(Lines& out, const Enum& enumeration) {
  const std::string type = camel(enumeration.name);
  std::string names;
  out("\nenum class {} : uint8_t {{", type);
  for (const Item& value : enumeration.values) {
    out("  k{},  // {}", camel(value.name), value.meaning);
    names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", value.name);
  }
  out("}};");
  out("constexpr std::array<std::string_view, {}> value_names({}) {{", enumeration.values.size(),
      type);
  out("  return {{{}}};\n}}", names);
  out("constexpr std::string_view name_of({} value) {{", type);
  out("  return value_names(value).at(static_cast<size_t>(value));\n}}");
}

void emit_visits(Lines& out, const Instruction& instruction) {
  const auto visit = [&](const Field& field, std::string_view when) {
    out("    visit(Field<{}, {}, {}, {}{}>{{\"{}\"}}, self.{}...);", field.offset, field.bits,
        field.min, field.max, when, field.name, field.name);
  };
  const std::optional<Overlay>& overlay = instruction.overlay;
  out("\n  // Calls visit(Field, that member of each of the instructions) for each field in turn.");
  out("  template <typename Visit, typename... Self>");
  out("  static constexpr void for_each_field(Visit visit, Self&... self) {{");
  for (const Field& field : instruction.fields) {
    visit(field, overlay && overlay->hides(field) ? ", Present::kWithoutFlag" : "");
  }
  if (overlay) {
    for (const Field& field : overlay->fields) visit(field, ", Present::kWithFlag");
  }
  out("  }}");
}

void emit_instruction(Lines& out, const Instruction& instruction) {
  const std::string type = camel(instruction.name);
  const std::optional<Overlay>& overlay = instruction.overlay;
  std::vector<Field> fields = instruction.fields;
  if (overlay) fields.insert(fields.end(), overlay->fields.begin(), overlay->fields.end());

  out("\n// {}\nstruct {} {{", instruction.meaning, type);
  for (const Field& field : fields) {
    out("  {} {} = {};  // {}", type_of(field), field.name, initializer_of(field), field.meaning);
  }
  out("\n  bool operator==(const {}&) const = default;\n", type);
  out("  static constexpr std::string_view kName = \"{}\";", instruction.name);
  out("  static constexpr int kBytes = {};", instruction.bytes);
  out("  static constexpr int kUsedBits = {};", instruction.used_bits());
  if (overlay) {
    out("  static constexpr Field<{}, 1, 0, 1> kOverlayFlag{{\"{}\"}};", overlay->flag.offset,
        overlay->flag.name);
    out("  constexpr bool has_overlay() const {{ return {}; }}", overlay->flag.name);
  }
  for (const Field& field : fields) {
    if (!field.is_number()) continue;
    out("  static constexpr {} kMax{} = {};", type_of(field), camel(field.name), field.max);
  }
  emit_visits(out, instruction);
  out("}};");
}

}  // namespace

std::string emit_cpp(const Description& isa) {
  Lines out;
  out("// The instruction set. core/isa/codec.h encodes it, and core/isa/text.h prints it.");
  out("// {}\n{}", kNotice, kPreamble);
  out("constexpr int kVersion = {};", isa.version);
  for (const Constant& constant : isa.constants) {
    out("constexpr int k{} = {};  // {}", camel(constant.name), constant.value, constant.meaning);
  }
  for (const Enum& enumeration : isa.enums) emit_enum(out, enumeration);
  for (const Instruction& instruction : isa.instructions) emit_instruction(out, instruction);
  out("\n}}  // namespace systolix::isa");
  return out.text;
}

}  // namespace systolix::isa_generator
