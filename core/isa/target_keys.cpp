#include "core/isa/target_keys.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <functional>

#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

struct Key {
  std::string name;
  std::string allowed;                          // completes "it must be"
  std::function<bool(const std::string&)> set;  // false if the text is not allowed
};

Key whole_number(std::string name, int& field, int min, int max) {
  return {std::move(name), fmt::format("a whole number from {} to {}", min, max),
          [&field, min, max](const std::string& text) {
            const double value = parse_number(text).value_or(NAN);
            if (!(value >= min && value <= max && value == std::floor(value))) return false;
            field = static_cast<int>(value);
            return true;
          }};
}

Key power_of_two(std::string name, int& field, int min, int max) {
  std::vector<int> smaller;
  for (int value = min; value < max; value *= 2) smaller.push_back(value);
  const Key whole = whole_number(std::move(name), field, min, max);
  return {whole.name, fmt::format("{} or {}", fmt::join(smaller, ", "), max),
          [&field, set_whole = whole.set](const std::string& text) {
            return set_whole(text) && std::has_single_bit(static_cast<unsigned>(field));
          }};
}

Key real_number(std::string name, double& field, double min, double max) {
  return {std::move(name), fmt::format("a number from {} to {}", min, max),
          [&field, min, max](const std::string& text) {
            field = parse_number(text).value_or(NAN);
            return field >= min && field <= max;
          }};
}

Key flag(std::string name, auto& field) {
  return {std::move(name), "true or false", [&field](const std::string& given) {
            const std::string text = lower_case(given);
            const bool is_set = text == "true" || text == "yes" || text == "on" || text == "1";
            field = is_set;
            return is_set || text == "false" || text == "no" || text == "off" || text == "0";
          }};
}

// The name goes into tools' scripts, so it must not be able to mean anything else there.
Key part_name(std::string name, std::string& field) {
  return {std::move(name), "an FPGA part's name, of letters, digits and hyphens",
          [&field](const std::string& text) {
            field = text;
            return !text.empty() && text[0] != '-' &&
                   std::all_of(text.begin(), text.end(),
                               [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; });
          }};
}

std::vector<Key> all_keys(TargetSettings& settings) {
  HardwareChoices& hardware = settings.hardware;
  return {power_of_two("array.rows", hardware.rows, 4, 64),
          power_of_two("array.columns", hardware.columns, 4, 64),
          whole_number("on_chip_kib", hardware.on_chip_kib, 1, kMaxOnChipKib),
          power_of_two("axi_bits", hardware.axi_bits, 32, 512),
          power_of_two("max_burst", hardware.max_burst, 16, 64),
          whole_number("banks", hardware.banks, 1, 16),
          power_of_two("accumulator_depth", hardware.accumulator_depth, 32, 4096),
          power_of_two("weight_buffer_kib", hardware.weight_buffer_kib, 1, kMaxOnChipKib / 2),
          flag("pack_dsp", hardware.pack_dsp),
          flag("wide_lanes", hardware.wide_lanes),
          whole_number("memory.bytes_per_cycle", settings.memory.bytes_per_cycle, 1, 1024),
          whole_number("memory.latency_cycles", settings.memory.latency_cycles, 1, 10'000),
          real_number("clock_mhz", settings.clock_mhz, 0.001, 10'000),
          part_name("part", settings.part)};
}

}  // namespace

void TargetSettings::set(const std::string& key, const std::string& value,
                         const std::string& origin) {
  std::vector<std::string> names;
  for (const Key& candidate : all_keys(*this)) {
    if (candidate.name == key) {
      if (!candidate.set(value)) {
        fail("bad-target", "{}: {} is {}; it must be {}", origin, key,
             value.empty() ? "empty" : "'" + value + "'", candidate.allowed);
      }
      values[key] = value;
      origins[key] = origin;
      return;
    }
    if (!is_section(key) || candidate.name.starts_with(key)) names.push_back(candidate.name);
  }
  if (is_section(key)) {
    fail("bad-target", "{}: {} has no value of its own; set {}", origin, key,
         fmt::join(names, " and "));
  }
  fail("bad-target", "{}: unknown key '{}'; the keys are {}", origin, key, fmt::join(names, ", "));
}

bool is_section(const std::string& key) { return key == "array" || key == "memory"; }

std::map<std::string, std::string> key_values(const Target& target) {
  const Hardware& hardware = target.hardware;
  std::map<std::string, std::string> values{
      {"array.rows", fmt::to_string(hardware.rows)},
      {"array.columns", fmt::to_string(hardware.columns)},
      {"on_chip_kib", fmt::to_string(hardware.on_chip_kib)},
      {"axi_bits", fmt::to_string(int64_t{hardware.bus_bytes} * 8)},
      {"max_burst", fmt::to_string(hardware.max_burst)},
      {"banks", fmt::to_string(hardware.banks())},
      {"accumulator_depth", fmt::to_string(hardware.accumulator_depth)},
      {"weight_buffer_kib", fmt::to_string(hardware.weight_buffer_bytes / 1024)},
      {"pack_dsp", fmt::to_string(hardware.pack_dsp)},
      {"wide_lanes", fmt::to_string(hardware.wide_lanes)},
      {"memory.bytes_per_cycle", fmt::to_string(target.memory.bytes_per_cycle)},
      {"memory.latency_cycles", fmt::to_string(target.memory.latency_cycles)},
      {"clock_mhz", fmt::to_string(target.clock_mhz)},
      {"part", target.part}};
  if (hardware.weight_buffer_bytes < 1024) values.erase("weight_buffer_kib");  // only as a default

  // The key only bounds the number of banks. Of the bounds that give these, prefer a power of two.
  TargetSettings settings;
  for (const auto& [key, value] : values) settings.set(key, value, "its target");
  for (int banks = 16; banks >= 1; --banks) {
    settings.hardware.banks = banks;
    if (derive_hardware(settings.hardware) != hardware) continue;
    values["banks"] = fmt::to_string(banks);
    if (std::has_single_bit(static_cast<unsigned>(banks))) break;
  }
  return values;
}

}  // namespace systolix
