#include "core/isa/generator/emit.h"
#include "core/support/generated_files.h"

namespace systolix::isa_generator {
namespace {

std::string constant_table(const Description& isa) {
  Lines out;
  out("| Constant | Value | Meaning |\n|---|---|---|");
  out("| `version` | {} | The instruction set's version. |", isa.version);
  for (const Constant& constant : isa.constants) {
    out("| `{}` | {} | {} |", constant.name, constant.value, constant.meaning);
  }
  return out.text;
}

std::string enum_table(const Enum& enumeration) {
  Lines out;
  out("| `{}` | Number | Meaning |\n|---|---|---|", enumeration.name);
  int number = 0;
  for (const Item& value : enumeration.values) {
    out("| `{}` | {} | {} |", value.name, number++, value.meaning);
  }
  return out.text;
}

std::string bit_range(int offset, int bits) {
  return bits == 1 ? std::to_string(offset) : fmt::format("{}:{}", offset + bits - 1, offset);
}

std::string field_table(const std::vector<Field>& fields, int reserved_bits) {
  Lines out;
  out("| Bits | Field | Type | Default | Meaning |\n|---|---|---|---|---|");
  for (const Field& field : fields) {
    out("| {} | `{}` | `{}` | {} | {} |", bit_range(field.offset, field.bits), field.name,
        field.type, field.default_value, field.meaning);
  }
  if (reserved_bits > 0) {
    out("| {} | | | 0 | Reserved. |",
        bit_range(fields.back().offset + fields.back().bits, reserved_bits));
  }
  return out.text;
}

std::string instruction_table(const Instruction& instruction) {
  return fmt::format("{} It has {} bytes.\n\n{}", instruction.meaning, instruction.bytes,
                     field_table(instruction.fields, instruction.reserved_bits()));
}

std::string register_table(const Description& isa) {
  Lines out;
  out("| Offset | Register | Access | Meaning |\n|---|---|---|---|");
  for (const Register& reg : isa.registers) {
    std::string meaning = reg.meaning;
    for (size_t bit = 0; bit < reg.bits.size(); ++bit) {
      meaning +=
          fmt::format("<br>Bit {}, `{}`: {}", bit, reg.bits[bit].name, reg.bits[bit].meaning);
    }
    out("| `{:#04x}` | `{}{}` | {} | {} |", reg.offset, reg.name,
        reg.count > 1 ? fmt::format("[{}]", reg.count) : "",
        reg.access == "read_write" ? "read, write" : reg.access, meaning);
  }
  return out.text;
}

}  // namespace

std::string emit_markdown(const Description& isa, std::string page) {
  fill_section(page, "constants", constant_table(isa));
  fill_section(page, "registers", register_table(isa));
  for (const Enum& each : isa.enums) fill_section(page, each.name, enum_table(each));
  for (const Instruction& each : isa.instructions) {
    fill_section(page, each.name, instruction_table(each));
    if (const std::optional<Overlay>& overlay = each.overlay) {
      fill_section(page, overlay->name, field_table(overlay->fields, 0));
    }
  }
  return page;
}

}  // namespace systolix::isa_generator
