#include "api/spelling.h"

#include <string_view>

namespace systolix {
namespace {

struct Spelling {
  std::string_view cpp;
  std::string_view command;
  std::string_view python;  // empty if no Python call can meet it
};

// No name may be the beginning of another.
constexpr Spelling kSpellings[] = {
    {"EngineChoice::engine", "--engine", "`engine`"},
    {"EngineChoice::rtl", "--rtl", "`rtl`"},
    {"EngineChoice::stalls", "--stalls", "`stalls`"},
    {"ExploreOptions::fit", "--fit", "`fit`"},
    {"ExploreOptions::max_latency", "--max-latency", "`max_latency`"},
    {"ExploreOptions::vary", "--vary", "`vary`"},
    {"FolderOptions::force", "--force", "`force=True`"},
    {"ImportOptions::cut_at", "--cut-at", "`cut_at`"},
    {"ImportOptions::rounding", "--rounding", "`rounding`"},
    {"ImportOptions::shapes", "--shape", "`shape`"},
    {"PixelOptions::deviation", "--std", ""},
    {"PixelOptions::mean", "--mean", ""},
    {"PixelOptions::range", "--range", ""},
    {"RunOptions::dump", "--dump", ""},
    {"RunOptions::trace", "--trace", ""},
    {"TargetChoice::name", "--target", "`target`"},
    {"TargetChoice::settings", "--set", "`settings`"},
    {"VerifyOptions::check_cycles", "--check-cycles", "`check_cycles`"},
    {"WaveOptions::file", "--waves", ""},
    {"WaveOptions::layer", "--waves-layer", ""},
};

}  // namespace

std::string respell(std::string message, Caller caller) {
  for (const auto& [cpp, command, python] : kSpellings) {
    const std::string_view name = caller == Caller::kCommand ? command : python;
    if (name.empty()) continue;
    for (size_t at = 0; (at = message.find(cpp, at)) != std::string::npos; at += name.size()) {
      message.replace(at, cpp.size(), name);
    }
  }
  return message;
}

}  // namespace systolix
