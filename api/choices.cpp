#include "api/choices.h"

#include <algorithm>

#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "sim/rtl/sources.h"

namespace systolix {
namespace {

bool has_rtl(Engine engine) { return engine == Engine::kRtl || engine == Engine::kSystemc; }

}  // namespace

Target TargetChoice::load() const { return load_target(name.empty() ? "default" : name, settings); }

std::filesystem::path TargetChoice::file() const {
  return std::ranges::count(preset_names(), name) > 0 ? "" : name;
}

RtlOptions EngineChoice::rtl_options() const {
  if (!has_rtl(engine) && (!rtl.empty() || stalls != 0)) {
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

Paths EngineChoice::files() const {
  return has_rtl(engine) ? rtl_files_in(rtl_options().sources) : Paths();
}

}  // namespace systolix
