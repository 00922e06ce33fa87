#include "api/choices.h"

#include <algorithm>

#include "core/isa/target_file.h"
#include "core/support/error.h"

namespace systolix {

Target TargetChoice::load() const { return load_target(name.empty() ? "default" : name, settings); }

std::filesystem::path TargetChoice::file() const {
  return std::ranges::count(preset_names(), name) > 0 ? "" : name;
}

RtlOptions EngineChoice::rtl_options() const {
  const bool has_rtl = engine == Engine::kRtl || engine == Engine::kSystemc;
  if (!has_rtl && (!rtl.empty() || stalls != 0)) {
    fail("usage",
         "EngineChoice::rtl and EngineChoice::stalls need EngineChoice::engine rtl or systemc, "
         "not {}",
         name_of(engine));
  }
  RtlOptions options = RtlOptions::from_environment();
  if (!rtl.empty()) options.sources = rtl;
  if (stalls != 0) options.stall_seed = stalls;
  return options;
}

}  // namespace systolix
