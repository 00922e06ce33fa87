#include "cli/verify/arguments.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "cli/load.h"
#include "core/support/error.h"

namespace systolix::cli {
namespace {

// Two numbers, neither negative, with `separator` between them.
template <typename T>
std::optional<std::pair<T, T>> parse_pair(const std::string& text, char separator) {
  std::pair<T, T> pair;
  const char* const end = text.data() + text.size();
  const auto first = std::from_chars(text.data(), end, pair.first);
  if (first.ec != std::errc() || *first.ptr != separator || text[0] == '-') return std::nullopt;
  const auto second = std::from_chars(first.ptr + 1, end, pair.second);
  if (second.ec != std::errc() || second.ptr != end || pair.first > pair.second) {
    return std::nullopt;
  }
  return pair;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-./=,:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

VerifySettings settings_of(const Options& options) {
  VerifySettings settings{
      engine_named(options.engine), rtl_options_of(options), {}, options.check_cycles};
  RtlOptions& rtl = settings.rtl;
  if (options.engine == "isa" && (options.check_cycles || !options.waves.empty())) {
    fail("usage", "--check-cycles and --waves need --engine rtl or systemc");
  }
  if (options.check_cycles && rtl.stall_seed != 0) {
    fail("usage", "--check-cycles cannot go with random stalls, which add cycles");
  }
  if (rtl.state_seed == 0) rtl.state_seed = static_cast<int>(options.seed % INT_MAX) + 1;
  if (!options.waves.empty()) rtl.trace = options.waves;
  return settings;
}

WaveWindow wave_window_of(const Options& options, const Program& program) {
  WaveWindow window;
  if (!options.waves_cycles.empty()) {
    const auto cycles = parse_pair<int64_t>(options.waves_cycles, ':');
    if (!cycles) {
      fail("usage", "--waves-cycles {}: expected FIRST:LAST, as in 1000:1200",
           options.waves_cycles);
    }
    std::tie(window.first_cycle, window.last_cycle) = *cycles;
  }
  if (options.waves_layer) {
    const auto layer = std::ranges::find_if(program.layers, [&](const LayerInfo& each) {
      return std::ranges::count(each.operators, *options.waves_layer, &ModelOperator::index) > 0;
    });
    if (layer == program.layers.end()) {
      fail("usage", "--waves-layer {}: no layer has that operator; `estimate` lists the layers",
           *options.waves_layer);
    }
    window.layer = static_cast<int>(layer - program.layers.begin());
  }
  return window;
}

Shard shard_of(const Options& options) {
  if (options.shard.empty()) return {};
  const auto shard = parse_pair<uint32_t>(options.shard, '/');
  if (!shard || shard->first == 0) {
    fail("usage", "--shard {}: expected I/N with I from 1 to N, as in 2/8", options.shard);
  }
  return {shard->first - 1, shard->second};
}

std::string command_of(const Options& options) {
  const RtlOptions rtl = rtl_options_of(options);
  std::string command = "systolix verify " + shell_word(options.file);
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", name, shell_word(value));
  };
  for (const std::string& shape : options.shapes) add("--shape", shape);
  for (const std::string& tensor : options.cut_at) add("--cut-at", tensor);
  add("--rounding", options.rounding);
  add("--target", options.target);
  for (const std::string& setting : options.overrides) add("--set", setting);
  add("--engine", options.engine);
  for (const std::string& input : options.inputs) add("--input", input);
  if (options.inputs.empty()) add("--seed", std::to_string(options.seed));
  if (options.engine != "isa") {
    add("--rtl", rtl.sources);
    if (rtl.stall_seed != 0) add("--stalls", std::to_string(rtl.stall_seed));
  }
  return command + (options.check_cycles ? " --check-cycles" : "");
}

}  // namespace systolix::cli
