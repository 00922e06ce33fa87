// The contents of core/isa/isa.yaml, checked, with every field placed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace systolix::isa_generator {

struct Item {
  std::string name;  // snake_case
  std::string meaning;
};

struct Constant : Item {
  int64_t value = 0;
};

struct Enum {
  std::string name;
  int bits = 0;
  std::vector<Item> values;  // numbered from 0
};

struct Field : Item {
  enum class Kind { kBool, kUnsigned, kSigned, kEnum };

  Kind kind = Kind::kBool;
  std::string type;  // as the description spells it
  int offset = 0;
  int bits = 0;
  int64_t min = 0;
  int64_t max = 0;
  int64_t default_value = 0;

  bool is_number() const { return kind == Kind::kUnsigned || kind == Kind::kSigned; }
};

// Fields that take the place of some others while a flag is set.
struct Overlay {
  std::string name;
  Field flag;
  int offset = 0;  // of the bits that they share
  int bits = 0;
  std::vector<Field> fields;

  bool hides(const Field& field) const {
    return field.offset >= offset && field.offset < offset + bits;
  }
};

struct Instruction : Item {
  int bytes = 0;
  std::vector<Field> fields;
  std::optional<Overlay> overlay;

  int used_bits() const { return fields.empty() ? 0 : fields.back().offset + fields.back().bits; }
  int reserved_bits() const { return bytes * 8 - used_bits(); }
};

struct Register : Item {
  int offset = 0;
  int count = 1;
  std::string access;
  std::vector<Item> bits;  // from bit 0
};

struct Description {
  int version = 0;
  std::vector<Constant> constants;
  std::vector<Enum> enums;
  std::vector<Instruction> instructions;
  std::vector<Register> registers;
};

// Throws a YAML::Exception, which names the line, if the description is not consistent.
Description parse_description(const std::string& yaml);

}  // namespace systolix::isa_generator
