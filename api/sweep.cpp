#include "api/sweep.h"

#include <algorithm>
#include <set>

#include "core/isa/target_keys.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

constexpr size_t kMaxPoints = 100'000;

using Settings = std::vector<std::string>;  // each is KEY=VALUE

std::string key_of(const std::string& setting) {
  return std::string(trimmed(setting.substr(0, setting.find('='))));
}

// What each of a variation's values sets: one key, or both sides of the array.
std::vector<Settings> choices_of(const Variation& variation) {
  if (variation.values.empty()) {
    fail("bad-target", "ExploreOptions::vary gives {} no values", variation.key);
  }
  std::vector<Settings> choices;
  for (const std::string& value : variation.values) {
    Settings& settings = choices.emplace_back();
    const auto set = [&](const std::string& key, const std::string& text) {
      TargetSettings().set(key, text, "ExploreOptions::vary");
      settings.push_back(fmt::format("{}={}", key, text));
    };
    if (const size_t by = value.find('x'); variation.key == "array" && by != std::string::npos) {
      set("array.rows", value.substr(0, by));
      set("array.columns", value.substr(by + 1));
    } else {
      set(variation.key, value);
    }
  }
  return choices;
}

std::vector<Variation> usual_range(const TargetChoice& base, bool is_for_a_part) {
  const auto is_free = [&](const char* key) {
    return std::ranges::count(base.settings, key, key_of) == 0;
  };
  std::vector<Variation> range;
  if (is_free("array.rows") && is_free("array.columns")) {
    range.push_back(
        {"array",
         {"4x4", "4x8", "8x4", "8x8", "8x16", "16x8", "16x16", "16x32", "32x16", "32x32"}});
  }
  if (is_free("on_chip_kib")) range.push_back({"on_chip_kib", {"64", "128", "256", "512", "1024"}});
  if (is_free("axi_bits")) {
    // A bus gains nothing once half its width already carries the memory's bandwidth.
    const int memory_bits = 8 * base.load().memory.bytes_per_cycle;
    range.push_back({"axi_bits", {"32"}});
    for (int bits = 64; bits <= 512 && bits / 2 < memory_bits; bits *= 2) {
      range.back().values.push_back(std::to_string(bits));
    }
  }
  for (const char* flag : {"pack_dsp", "wide_lanes"}) {
    if (is_for_a_part && is_free(flag)) range.push_back({flag, {"false", "true"}});
  }
  return range;
}

std::vector<Settings> combinations(const std::vector<Variation>& variations) {
  std::vector<Settings> all{{}};
  std::set<std::string> varied;
  for (const Variation& variation : variations) {
    const std::vector<Settings> choices = choices_of(variation);
    for (const std::string& setting : choices.front()) {
      const std::string key = key_of(setting);
      if (key == "part") {
        fail("bad-target", "costs are for one part, so ExploreOptions::vary cannot vary it");
      }
      if (!varied.insert(key).second)
        fail("bad-target", "ExploreOptions::vary names {} twice", key);
    }
    if (all.size() * choices.size() > kMaxPoints) {
      fail("bad-target", "ExploreOptions::vary asks for more than {} targets", kMaxPoints);
    }
    std::vector<Settings> wider;
    for (const Settings& before : all) {
      for (const Settings& more : choices) {
        Settings& settings = wider.emplace_back(before);
        settings.insert(settings.end(), more.begin(), more.end());
      }
    }
    all = std::move(wider);
  }
  return all;
}

}  // namespace

std::vector<ExploredTarget> sweep_around(const TargetChoice& base, const ExploreOptions& options) {
  std::vector<ExploredTarget> points;
  for (Settings& settings : combinations(
           options.vary.empty() ? usual_range(base, !options.fit.empty()) : options.vary)) {
    TargetChoice choice = base;
    choice.settings.insert(choice.settings.end(), settings.begin(), settings.end());
    points.push_back({std::move(settings)});
    try {
      points.back().target = choice.load();
    } catch (const UserError& error) {
      points.back().error = error.what();
    }
  }
  return points;
}

size_t find_or_add(const Target& target, std::vector<ExploredTarget>& points) {
  const auto found = std::ranges::find_if(points, [&](const ExploredTarget& point) {
    const Target& other = point.target;
    return other.hardware == target.hardware && other.memory == target.memory &&
           other.clock_mhz == target.clock_mhz;
  });
  if (found != points.end()) return found - points.begin();

  std::map<std::string, std::string> values = key_values(target);
  Settings settings = points.front().settings;
  for (std::string& setting : settings) {
    setting = fmt::format("{}={}", key_of(setting), values[key_of(setting)]);
  }
  points.push_back({.settings = std::move(settings), .target = target});
  return points.size() - 1;
}

}  // namespace systolix
