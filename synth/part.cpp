#include "synth/part.h"

#include <map>
#include <regex>

#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

Part ecp5_part(const std::string& variant, const std::string& size, const std::string& speed) {
  const std::map<std::string, Resources> capacities = {{"12", {12'096, 12'096, 28, 32}},
                                                       {"25", {24'288, 24'288, 28, 56}},
                                                       {"45", {43'848, 43'848, 72, 108}},
                                                       {"85", {83'640, 83'640, 156, 208}}};
  return {.family = Family::kEcp5,
          .capacity = capacities.at(size),
          .device = (variant == "u" ? "" : variant + "-") + size + "k",
          .speed_grade = speed.empty() ? 8 : std::stoi(speed)};
}

Part amd_part(Family family, const std::string& name) {
  const std::map<std::string, Resources> capacities = {{"xc7z010", {17'600, 35'200, 80, 60}},
                                                       {"xc7z020", {53'200, 106'400, 220, 140}},
                                                       {"xczu3eg", {70'560, 141'120, 360, 216}},
                                                       {"xczu9eg", {274'080, 548'160, 2520, 912}}};
  Part part;
  part.family = family;
  for (const auto& [device, capacity] : capacities) {
    if (name.starts_with(device)) part.capacity = capacity;
  }
  return part;
}

}  // namespace

std::optional<Part> look_up_part(const std::string& name) {
  const std::string lower = lower_case(name);
  const std::regex ecp5("lfe5(u(?=-12)|(?:u|um|um5g)(?!-12))-(12|25|45|85)f(?:-([678])[a-z0-9]*)?");
  if (std::smatch match; std::regex_match(lower, match, ecp5)) {
    return ecp5_part(match[1], match[2], match[3]);
  }
  if (std::regex_match(lower, std::regex("xc7[aksvz].+"))) return amd_part(Family::kSeries7, lower);
  if (std::regex_match(lower, std::regex("xczu.+|xck2[46].*|xc[akv]u[0-9]+p.*"))) {
    return amd_part(Family::kUltraScalePlus, lower);
  }
  return std::nullopt;
}

Part find_part(const std::string& name) {
  if (const std::optional<Part> part = look_up_part(name)) return *part;
  fail("unknown-part",
       "the part '{}' is not known; name an ECP5 (such as LFE5U-85F), a 7-series device (xc7z020) "
       "or an UltraScale+ device (xczu3eg)",
       name);
}

}  // namespace systolix
