#include "core/isa/generator/emit.h"

namespace systolix::isa_generator {
namespace {

std::string type_of(const Field& field) {
  if (field.kind == Field::Kind::kEnum) return field.type + "_e";
  if (field.kind == Field::Kind::kBool) return "logic";
  return fmt::format("logic {}[{}:0]", field.kind == Field::Kind::kSigned ? "signed " : "",
                     field.bits - 1);
}

void emit_enum(Lines& out, const Enum& enumeration) {
  out("\n  typedef enum logic [{}:0] {{", enumeration.bits - 1);
  const size_t count = enumeration.values.size();
  for (size_t number = 0; number < count; ++number) {
    const Item& value = enumeration.values[number];
    out("    {}_{} = {}'d{}{}  // {}", upper(enumeration.name), upper(value.name), enumeration.bits,
        number, number + 1 < count ? "," : "", value.meaning);
  }
  out("  }} {}_e;", enumeration.name);
}

// A packed struct lists its highest bits first.
void emit_struct(Lines& out, const std::string& name, const std::vector<Field>& fields,
                 int reserved_bits) {
  out("  typedef struct packed {{");
  if (reserved_bits > 0) out("    logic [{}:0] reserved;", reserved_bits - 1);
  for (size_t i = fields.size(); i-- > 0;) {
    out("    {} {};  // {}", type_of(fields[i]), fields[i].name, fields[i].meaning);
  }
  out("  }} {}_t;", name);
}

void emit_instruction(Lines& out, const Instruction& instruction) {
  out("\n  // {}", instruction.meaning);
  out("  localparam int {}_BYTES = {};", upper(instruction.name), instruction.bytes);
  emit_struct(out, instruction.name, instruction.fields, instruction.reserved_bits());
  if (const std::optional<Overlay>& overlay = instruction.overlay) {
    out("\n  // What a {} instruction holds from this bit on, if `{}` is set.", instruction.name,
        overlay->flag.name);
    out("  localparam int {}_BIT = {};", upper(overlay->name), overlay->offset);
    emit_struct(out, overlay->name, overlay->fields, 0);
  }
}

void emit_register(Lines& out, const Register& reg) {
  const std::string name = upper(reg.name);
  out("  localparam logic [7:0] REG_{} = 8'h{:02x};  // {}", name, reg.offset, reg.meaning);
  if (reg.count > 1) out("  localparam int REG_{}_COUNT = {};", name, reg.count);
  for (size_t bit = 0; bit < reg.bits.size(); ++bit) {
    out("  localparam int {}_{}_BIT = {};  // {}", name, upper(reg.bits[bit].name), bit,
        reg.bits[bit].meaning);
  }
}

}  // namespace

std::string emit_systemverilog(const Description& isa) {
  Lines out;
  out("// The instruction set and the control registers.\n// {}", kNotice);
  out("package sx_isa_pkg;");
  out("  // Some constants are there for the software.\n  // verilator lint_off UNUSEDPARAM\n");
  out("  localparam int ISA_VERSION = {};", isa.version);
  for (const Constant& constant : isa.constants) {
    out("  localparam int {} = {};  // {}", upper(constant.name), constant.value, constant.meaning);
  }
  for (const Enum& enumeration : isa.enums) emit_enum(out, enumeration);
  for (const Instruction& instruction : isa.instructions) emit_instruction(out, instruction);
  out("");
  for (const Register& reg : isa.registers) emit_register(out, reg);
  out("\n  // verilator lint_on UNUSEDPARAM\nendpackage");
  return out.text;
}

}  // namespace systolix::isa_generator
