#include "core/isa/generator/description.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>
#include <set>

namespace systolix::isa_generator {
namespace {

constexpr int kRegisterBytes = 4;
constexpr int kRegisterSpaceBytes = 256;

void require(bool condition, const YAML::Node& node, const std::string& message) {
  if (!condition) throw YAML::Exception(node.Mark(), message);
}

// Calls visit(name, node) for each entry of a mapping, in order.
template <typename Visit>
void for_each_entry(const YAML::Node& map, Visit visit) {
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const auto name = entry.first.as<std::string>();
    require(seen.insert(name).second, entry.first, "'" + name + "' is given twice");
    visit(name, entry.second);
  }
}

std::vector<Item> parse_items(const YAML::Node& map) {
  std::vector<Item> items;
  for_each_entry(map, [&](const std::string& name, const YAML::Node& meaning) {
    items.push_back({name, meaning.as<std::string>()});
  });
  return items;
}

Enum parse_enum(const std::string& name, const YAML::Node& node) {
  Enum result{name, node["bits"].as<int>(), parse_items(node["values"])};
  require(result.bits >= 1 && result.bits <= 8, node, "an enumeration has 1 to 8 bits");
  require(result.values.size() <= size_t{1} << result.bits, node,
          "'" + name + "' has more values than its bits can hold");
  return result;
}

Field parse_field(const std::string& name, const YAML::Node& node, const std::vector<Enum>& enums) {
  require(node.size() == 2 || node.size() == 3, node, "a field is [type, meaning, default]");
  Field field;
  field.name = name;
  field.type = node[0].as<std::string>();
  field.meaning = node[1].as<std::string>();
  field.default_value = node.size() == 3 ? node[2].as<int64_t>() : 0;

  const auto enumeration =
      std::find_if(enums.begin(), enums.end(), [&](const Enum& e) { return e.name == field.type; });
  if (enumeration != enums.end()) {
    field.kind = Field::Kind::kEnum;
    field.bits = enumeration->bits;
    field.max = std::ssize(enumeration->values) - 1;
  } else if (field.type == "bool") {
    field.bits = 1;
    field.max = 1;
  } else {
    const bool is_signed = field.type.starts_with('s');
    require(is_signed || field.type.starts_with('u'), node, "unknown type '" + field.type + "'");
    field.kind = is_signed ? Field::Kind::kSigned : Field::Kind::kUnsigned;
    field.bits = YAML::Node(field.type.substr(1)).as<int>(0);
    require(field.bits >= 1 && field.bits <= 32, node, "a number has 1 to 32 bits");
    field.max = (int64_t{1} << (field.bits - (is_signed ? 1 : 0))) - 1;
    // An unsigned field whose default is 1 is a count, and cannot be zero.
    field.min = is_signed ? -field.max - 1 : (field.default_value == 1 ? 1 : 0);
  }
  require(field.is_number() || field.default_value == 0, node, "only a number has a default");
  require(field.min <= field.default_value && field.default_value <= field.max, node,
          "the default of '" + name + "' does not fit");
  return field;
}

// Packs fields one after another into the bits from `offset` up to `end`.
std::vector<Field> parse_fields(const YAML::Node& map, int offset, int end,
                                const std::string& owner, const std::vector<Enum>& enums) {
  std::vector<Field> fields;
  for_each_entry(map, [&](const std::string& name, const YAML::Node& node) {
    Field& field = fields.emplace_back(parse_field(name, node, enums));
    field.offset = offset;
    offset += field.bits;
    require(offset <= end, node, "'" + name + "' does not fit in the bytes of '" + owner + "'");
  });
  return fields;
}

Overlay parse_overlay(const YAML::Node& node, const std::vector<Field>& fields,
                      const std::vector<Enum>& enums) {
  const auto field_at = [&](const char* key) {
    const auto name = node[key].as<std::string>();
    const auto found =
        std::find_if(fields.begin(), fields.end(), [&](const Field& f) { return f.name == name; });
    require(found != fields.end(), node[key], "there is no field '" + name + "'");
    return *found;
  };
  const auto name = node["name"].as<std::string>();
  const int offset = field_at("from").offset;
  const int end = field_at("to").offset + field_at("to").bits;
  const std::vector<Field> own = parse_fields(node["fields"], offset, end, name, enums);
  require(!own.empty() && own.back().offset + own.back().bits == end, node,
          "the fields of '" + name + "' do not fill its bits");
  return {name, field_at("when"), offset, end - offset, own};
}

Instruction parse_instruction(const std::string& name, const YAML::Node& node,
                              const std::vector<Enum>& enums) {
  const int bytes = node["bytes"].as<int>();
  require(bytes >= 8 && std::has_single_bit(static_cast<unsigned>(bytes)), node,
          "an instruction's size is a power of two, from 8 bytes");
  Instruction instruction{{name, node["meaning"].as<std::string>()},
                          bytes,
                          parse_fields(node["fields"], 0, 8 * bytes, name, enums),
                          std::nullopt};
  if (const YAML::Node overlay = node["overlay"]) {
    instruction.overlay = parse_overlay(overlay, instruction.fields, enums);
  }
  return instruction;
}

Register parse_register(const std::string& name, const YAML::Node& node, int first_free_offset) {
  Register result{{name, node["meaning"].as<std::string>()},
                  node["offset"].as<int>(),
                  node["count"].as<int>(1),
                  node["access"].as<std::string>(),
                  parse_items(node["bits"])};
  require(result.offset % kRegisterBytes == 0 && result.offset >= first_free_offset, node,
          "'" + name + "' is not aligned, or does not lie after the register before it");
  require(result.offset + result.count * kRegisterBytes <= kRegisterSpaceBytes, node,
          "'" + name + "' lies outside the register space");
  require(result.access == "read" || result.access == "write" || result.access == "read_write",
          node, "access is read, write or read_write");
  return result;
}

}  // namespace

Description parse_description(const std::string& yaml) {
  const YAML::Node root = YAML::Load(yaml);
  Description result;
  result.version = root["version"].as<int>();
  for_each_entry(root["constants"], [&](const std::string& name, const YAML::Node& node) {
    require(node.size() == 2, node, "a constant is [value, meaning]");
    result.constants.push_back({{name, node[1].as<std::string>()}, node[0].as<int64_t>()});
  });
  for_each_entry(root["enums"], [&](const std::string& name, const YAML::Node& node) {
    result.enums.push_back(parse_enum(name, node));
  });
  for_each_entry(root["instructions"], [&](const std::string& name, const YAML::Node& node) {
    result.instructions.push_back(parse_instruction(name, node, result.enums));
  });
  int free_offset = 0;
  for_each_entry(root["registers"], [&](const std::string& name, const YAML::Node& node) {
    const Register& added = result.registers.emplace_back(parse_register(name, node, free_offset));
    free_offset = added.offset + added.count * kRegisterBytes;
  });
  return result;
}

}  // namespace systolix::isa_generator
