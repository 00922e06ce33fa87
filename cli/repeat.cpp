#include "cli/repeat.h"

#include <fmt/format.h>

#include <algorithm>

namespace systolix::cli {
namespace {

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

std::string command_to_repeat(const Options& options) {
  std::string command = "systolix verify " + shell_word(options.file());
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", name, shell_word(value));
  };
  for (const auto& [input, shape] : options.import.shapes) {
    add("--shape", fmt::format("{}{}{}", input, input.empty() ? "" : "=",
                               shape.empty() ? "[]" : fmt::to_string(fmt::join(shape, ","))));
  }
  for (const std::string& tensor : options.import.cut_at) add("--cut-at", tensor);
  if (options.import.rounding == Rounding::kLitert) add("--rounding", "litert");
  add("--target", options.target.name);
  for (const std::string& setting : options.target.settings) add("--set", setting);
  add("--engine", std::string(name_of(options.engine.engine)));
  for (const std::string& input : options.inputs) add("--input", input);
  if (options.inputs.empty()) add("--seed", std::to_string(options.seed));
  if (options.engine.engine != Engine::kIsa) {
    const RtlOptions rtl = options.engine.rtl_options();  // the environment's choices too
    add("--rtl", rtl.sources);
    if (rtl.stall_seed != 0) add("--stalls", std::to_string(rtl.stall_seed));
  }
  return command + (options.check_cycles ? " --check-cycles" : "");
}

}  // namespace systolix::cli
