#include "core/isa/target_file.h"

#include <fmt/format.h>

#include <bit>

#include "core/isa/isa.h"
#include "core/isa/target_keys.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "core/support/yaml.h"

namespace systolix {
namespace {

constexpr uint64_t kMaxTargetFileBytes = 64 << 10;

struct Preset {
  const char* name;
  const char* yaml;
};

constexpr Preset kPresets[] = {
#include "core/isa/presets.inc"
};

class YamlReader {
 public:
  YamlReader(std::string source, TargetSettings& settings)
      : source_(std::move(source)), settings_(settings) {}

  void read(const std::string& text) {
    try {
      for (const YAML::Node& document : load_yaml_documents(text)) {
        if (document.IsNull()) continue;
        if (!document.IsMap()) {
          fail("bad-target", "{}: expected lines of 'key: value', such as 'on_chip_kib: 256'",
               place(document.Mark()));
        }
        read_map(document, "");
      }
    } catch (const YAML::Exception& error) {
      fail("bad-target", "{}: this is not valid YAML ({}); {}", place(error.mark), error.msg,
           kYamlAdvice);
    }
    if (lines_.empty()) fail("bad-target", "{}: the file sets no key", source_);
  }

 private:
  std::string place(const YAML::Mark& mark) const {
    return fmt::format("{}:{}", source_, mark.line + 1);
  }

  void read_map(const YAML::Node& map, const std::string& prefix) {
    for (const auto& entry : map) {
      const std::string key = prefix + entry.first.Scalar();
      const YAML::Mark mark = entry.first.Mark();
      if (const auto [earlier, is_new] = lines_.emplace(key, mark.line + 1); !is_new) {
        fail("bad-target", "{}: {} is given twice; it is also on line {}", place(mark), key,
             earlier->second);
      }
      const YAML::Node& value = entry.second;
      if (is_section(key) && value.IsMap()) {
        read_map(value, key + ".");
      } else {
        const bool is_collection = value.IsMap() || value.IsSequence();
        settings_.set(key, is_collection ? "[...]" : value.Scalar(), place(mark));
      }
    }
  }

  std::string source_;
  TargetSettings& settings_;
  std::map<std::string, int> lines_;
};

// Returns the target's name.
std::string read_settings(const std::string& preset_or_file, TargetSettings& settings) {
  for (const Preset& preset : kPresets) {
    if (preset.name != preset_or_file) continue;
    YamlReader(fmt::format("targets/{}.yaml", preset.name), settings).read(preset.yaml);
    return preset.name;
  }
  const std::filesystem::path path = preset_or_file;
  if (std::error_code error; !exists(path, error) && !path.has_extension()) {
    fail("bad-target", "there is no target '{}'; give a YAML file or one of {}", preset_or_file,
         fmt::join(preset_names(), ", "));
  }
  YamlReader(preset_or_file, settings).read(read_text_file(path, kMaxTargetFileBytes));
  return path.filename().string();
}

void apply_overrides(const std::vector<std::string>& overrides, TargetSettings& settings) {
  for (const std::string& text : overrides) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) {
      fail("bad-target", "TargetChoice::settings {}: expected KEY=VALUE, such as array.rows=8",
           text);
    }
    settings.set(std::string(trimmed(text.substr(0, equals))),
                 std::string(trimmed(text.substr(equals + 1))), "TargetChoice::settings " + text);
  }
}

[[noreturn]] void refuse_on_chip_size(const TargetSettings& settings) {
  HardwareChoices larger = settings.hardware;
  while (larger.on_chip_kib < kMaxOnChipKib && derive_hardware(larger).scratchpad_bytes == 0) {
    ++larger.on_chip_kib;
  }
  fail("bad-target",
       "{}: on_chip_kib is {}, which leaves too little scratchpad beside a {}x{} array's other "
       "memories; it must be at least {}",
       settings.origins.at("on_chip_kib"), settings.hardware.on_chip_kib, larger.rows,
       larger.columns, larger.on_chip_kib);
}

Hardware hardware_of(const TargetSettings& settings) {
  const Hardware hardware = derive_hardware(settings.hardware);
  if (const int least = least_weight_buffer_bytes(hardware); hardware.weight_buffer_bytes < least) {
    fail("bad-target",
         "{}: weight_buffer_kib is {}; with these columns, axi_bits and max_burst it must be at "
         "least {}",
         settings.origins.at("weight_buffer_kib"), settings.hardware.weight_buffer_kib,
         least / 1024);
  }
  if (hardware.wide_lanes && hardware.accumulator_depth < isa::kGatherEntries) {
    fail("bad-target", "{}: accumulator_depth is {}; with wide_lanes it must be at least {}",
         settings.origins.at("accumulator_depth"), hardware.accumulator_depth, isa::kGatherEntries);
  }
  if (hardware.scratchpad_bytes == 0) refuse_on_chip_size(settings);
  return hardware;
}

TargetSettings settings_of(const Target& target) {
  TargetSettings settings;
  for (const auto& [key, value] : key_values(target)) settings.set(key, value, "its target");
  return settings;
}

// Lists the hardware keys that differ. The sizes derived from them would only add noise.
[[noreturn]] void refuse_hardware(const Target& compiled, const std::string& other_name,
                                  const std::map<std::string, std::string>& other) {
  std::vector<std::string> differences;
  for (const auto& [key, value] : key_values(compiled)) {
    if (key.starts_with("memory.") || key == "clock_mhz" || key == "part") continue;
    if (!other.contains(key) || other.at(key) == value) continue;
    differences.push_back(fmt::format("{} is {}, not {}", key, value, other.at(key)));
  }
  if (differences.empty()) differences.emplace_back("the memories are divided differently");
  fail("wrong-target",
       "the program was compiled for the target '{}', whose hardware differs from {}: {}. Compile "
       "the model again; only memory, clock_mhz and part can change afterwards",
       compiled.name, other_name, fmt::join(differences, "; "));
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

Target load_target(const std::string& preset_or_file, const std::vector<std::string>& overrides) {
  TargetSettings settings;
  read_settings("default", settings);
  std::string name = read_settings(preset_or_file, settings);
  apply_overrides(overrides, settings);
  if (!overrides.empty()) name += " (modified)";
  return {name, hardware_of(settings), settings.memory, settings.clock_mhz, settings.part};
}

std::string to_yaml(const Target& target) {
  std::string yaml;
  std::string open_section;
  for (const auto& [key, value] : key_values(target)) {
    const size_t dot = key.find('.');
    if (dot == std::string::npos) {
      yaml += fmt::format("{}: {}\n", key, value);
      continue;
    }
    if (open_section != key.substr(0, dot)) {
      open_section = key.substr(0, dot);
      yaml += open_section + ":\n";
    }
    yaml += fmt::format("  {}: {}\n", key.substr(dot + 1), value);
  }
  return yaml;
}

Target retarget(const Target& compiled, const std::string& preset_or_file,
                const std::vector<std::string>& overrides) {
  if (!preset_or_file.empty()) {
    Target other = load_target(preset_or_file, overrides);
    if (other.hardware.runs_programs_of(compiled.hardware)) return other;
    refuse_hardware(compiled, "'" + other.name + "'", key_values(other));
  }
  const TargetSettings before = settings_of(compiled);
  TargetSettings after = before;
  apply_overrides(overrides, after);
  const Hardware hardware =
      after.hardware == before.hardware ? compiled.hardware : derive_hardware(after.hardware);
  if (!hardware.runs_programs_of(compiled.hardware)) {
    refuse_hardware(compiled, "what the settings ask for", after.values);
  }
  return {compiled.name, hardware, after.memory, after.clock_mhz, after.part};
}

// The memories' sizes are checked for sense and not derived again, so that stored programs outlive
// a change in how they are shared out.
void check_target(const Target& target) {
  const Hardware& h = target.hardware;
  const auto within = [](int value, int min, int max) { return min <= value && value <= max; };
  const auto is_power_of_two = [](int n) { return std::has_single_bit(static_cast<unsigned>(n)); };
  constexpr int kMaxBytes = kMaxOnChipKib * 1024;
  bool is_sound = within(h.scratchpad_bytes, 1, kMaxBytes) && within(h.bank_bytes, 1, kMaxBytes);
  if (is_sound) {
    settings_of(target);
    is_sound = is_power_of_two(h.bank_bytes) && h.bank_bytes >= 4 * h.width() &&
               h.scratchpad_bytes % (4 * h.width()) == 0 &&
               is_power_of_two(h.weight_buffer_bytes) &&
               h.weight_buffer_bytes >= least_weight_buffer_bytes(h) && within(h.line_taps, 1, 8) &&
               within(h.lines, 1, h.rows / h.line_taps) &&
               (!h.wide_lanes || h.accumulator_depth >= isa::kGatherEntries);
  }
  if (!is_sound) fail("bad-target", "its target has memories that no hardware has");
}

}  // namespace systolix
