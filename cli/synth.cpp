// The `synth` command and its report.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/table.h"
#include "core/support/temporary_folder.h"
#include "synth/nextpnr.h"
#include "synth/tools.h"
#include "synth/yosys.h"

namespace systolix::cli {
namespace {

struct SynthReport {
  Target target;
  Part part;
  Synthesis synthesis;
  std::optional<Routing> routing;

  bool overflows() const { return part.capacity && !synthesis.used.fits_in(*part.capacity); }
};

using Json = nlohmann::ordered_json;

Json resources_json(const Resources& resources) {
  return {{"luts", resources.luts},
          {"flip_flops", resources.flip_flops},
          {"dsps", resources.dsps},
          {"block_rams", resources.block_rams}};
}

std::string to_json(const SynthReport& report) {
  const std::optional<Resources>& capacity = report.part.capacity;
  Json json = {{"target", report.target.name},
               {"part", report.target.part},
               {"tool", report.synthesis.tool}};
  json.update(resources_json(report.synthesis.used));
  json["available"] = capacity ? resources_json(*capacity) : Json();
  json["fits"] = capacity ? Json(!report.overflows()) : Json();
  json["fmax_mhz"] = nullptr;
  json["critical_path"] = nullptr;
  if (report.routing) {
    const CriticalPath& path = report.routing->critical_path;
    json["fmax_mhz"] = report.routing->fmax_mhz;
    json["critical_path"] = {{"from", path.from},
                             {"to", path.to},
                             {"logic_ns", path.logic_ns},
                             {"routing_ns", path.routing_ns}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string resources_text(const SynthReport& report) {
  Table table({{""}, {"used", true}, {"available", true}, {"share", true}});
  const auto add = [&](const char* name, auto member) {
    const auto number = [&](const Resources& resources) {
      const auto halves = static_cast<int64_t>(2 * (resources.*member));
      return with_commas(halves / 2) + (halves % 2 == 0 ? "" : ".5");
    };
    const Resources& used = report.synthesis.used;
    if (const auto& capacity = report.part.capacity) {
      const double share = 100.0 * (used.*member) / (*capacity.*member);
      table.add_row({name, number(used), number(*capacity), fmt::format("{:.0f}%", share)});
    } else {
      table.add_row({name, number(used), "?", "?"});
    }
  };
  const bool is_ecp5 = report.part.family == Family::kEcp5;
  add(is_ecp5 ? "LUT4s" : "LUT6s", &Resources::luts);
  add("flip-flops", &Resources::flip_flops);
  add("DSPs", &Resources::dsps);
  add(is_ecp5 ? "18-kbit block RAMs" : "36-kbit block RAMs", &Resources::block_rams);
  return table.text();
}

std::string clock_text(const SynthReport& report) {
  if (report.overflows()) {
    return "It does not fit this part. Choose a larger `part`, or a smaller `array` or "
           "`on_chip_kib`.\n";
  }
  if (report.part.family != Family::kEcp5) return "No clock: only ECP5 is placed and routed.\n";
  if (!report.routing) return "No clock: it was not placed and routed.\n";
  const auto& [fmax_mhz, path] = *report.routing;
  return fmt::format(
      "Clock: {:.1f} MHz at speed grade {}, which {} the target's {} MHz\n"
      "Critical path: {:.2f} ns of logic and {:.2f} ns of routing\n  from {}\n  to   {}\n",
      fmax_mhz, report.part.speed_grade, fmax_mhz >= report.target.clock_mhz ? "meets" : "misses",
      report.target.clock_mhz, path.logic_ns, path.routing_ns, path.from, path.to);
}

std::string to_text(const SynthReport& report) {
  return fmt::format("{} on {}, by {}\n\n{}\n{}", printable(report.target.name), report.target.part,
                     report.synthesis.tool, resources_text(report), clock_text(report));
}

}  // namespace

Outcome synth_command(const Options& options) {
  const Target target = target_of(options);
  const Part part = find_part(target.part);
  const bool routes = part.family == Family::kEcp5 && !options.no_route;
  // Better to learn of a missing tool before a long synthesis than after it.
  find_yosys();
  if (routes) find_nextpnr();

  const TemporaryFolder temporary;
  const std::filesystem::path folder =
      options.output.empty() ? temporary.path() : std::filesystem::path(options.output);
  fmt::print(stderr, "Synthesizing for {}\n", target.part);
  SynthReport report{target, part, synthesize(target.hardware, part.family, folder, options.rtl),
                     std::nullopt};
  if (routes && !report.overflows()) {
    fmt::print(stderr, "Placing and routing, which takes minutes; --no-route leaves it out\n");
    report.routing = place_and_route(part, target.clock_mhz, options.seed, folder);
  }
  return {options.json ? to_json(report) : to_text(report)};
}

}  // namespace systolix::cli
