#include "reports/synthesis.h"

#include <fmt/format.h>

#include "reports/json.h"
#include "reports/table.h"

namespace systolix {
namespace {

Json resources_json(const Resources& resources) {
  return {{"luts", resources.luts},
          {"flip_flops", resources.flip_flops},
          {"dsps", resources.dsps},
          {"block_rams", resources.block_rams}};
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

}  // namespace

std::string to_text(const SynthReport& report) {
  return fmt::format("{} on {}, by {}\n\n{}\n{}", printable(report.target.name), report.target.part,
                     report.synthesis.tool, resources_text(report), clock_text(report));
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
  return dump(json);
}

}  // namespace systolix
