#include "core/isa/generator/emit.h"

namespace systolix::isa_generator {
namespace {

// The host sees these; the rest of the instruction set is between the compiler and the hardware.
bool concerns_host(const std::string& name) {
  return name.starts_with("region") || name == "fault";
}

}  // namespace

std::string emit_c(const Description& isa) {
  Lines out;
  out("// The accelerator's 32-bit control registers, as byte offsets and bit masks.");
  out("// {}\n// clang-format off", kNotice);
  out("#ifndef SYSTOLIX_REGISTERS_H\n#define SYSTOLIX_REGISTERS_H\n");
  out("#define SYSTOLIX_ISA_VERSION {}u", isa.version);
  for (const Constant& constant : isa.constants) {
    if (!concerns_host(constant.name)) continue;
    out("#define SYSTOLIX_{} {}u  // {}", upper(constant.name), constant.value, constant.meaning);
  }
  out("");
  for (const Register& reg : isa.registers) {
    const std::string name = upper(reg.name);
    out("#define SYSTOLIX_REG_{} {:#04x}u  // {}", name, reg.offset, reg.meaning);
    if (reg.count > 1) out("#define SYSTOLIX_REG_{}_COUNT {}u", name, reg.count);
    for (size_t bit = 0; bit < reg.bits.size(); ++bit) {
      out("#define SYSTOLIX_{}_{} (1u << {})  // {}", name, upper(reg.bits[bit].name), bit,
          reg.bits[bit].meaning);
    }
  }
  for (const Enum& enumeration : isa.enums) {
    if (!concerns_host(enumeration.name)) continue;
    out("\nenum systolix_{} {{", enumeration.name);
    int number = 0;
    for (const Item& value : enumeration.values) {
      out("  SYSTOLIX_{}_{} = {},  // {}", upper(enumeration.name), upper(value.name), number++,
          value.meaning);
    }
    out("}};");
  }
  out("\n#endif");
  return out.text;
}

}  // namespace systolix::isa_generator
