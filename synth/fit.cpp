#include "synth/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/support/text.h"
#include "synth/resource_model.h"

namespace systolix {
namespace {

constexpr int kUsableLutPercent = 85;

struct Use {
  const char* resource;
  double needed;
  double available;

  double share() const { return needed / available; }
};

std::array<Use, 4> uses_of(const Fit& fit) {
  const auto use = [&](const char* resource, auto Resources::*member) {
    return Use{resource, static_cast<double>(fit.needed.*member),
               static_cast<double>(fit.available.*member)};
  };
  return {use("LUTs", &Resources::luts), use("flip-flops", &Resources::flip_flops),
          use("DSPs", &Resources::dsps), use("block RAMs", &Resources::block_rams)};
}

}  // namespace

double Fit::largest_share() const {
  return std::ranges::max(uses_of(*this), {}, &Use::share).share();
}

std::string Fit::shortages() const {
  std::vector<std::string> items;
  for (const Use& use : uses_of(*this)) {
    if (use.share() <= 1) continue;
    items.push_back(fmt::format("{} {} of {}", with_commas(std::llround(std::ceil(use.needed))),
                                use.resource, with_commas(std::llround(use.available))));
  }
  return fmt::to_string(fmt::join(items, " and "));
}

Fit Fit::in_a_system() const {
  Fit fit = *this;
  fit.available.luts = available.luts * kUsableLutPercent / 100;
  return fit;
}

std::optional<Fit> fit_of(const Target& target) {
  const std::optional<Part> part = look_up_part(target.part);
  if (!part || !part->capacity) return std::nullopt;
  return Fit{model_resources(target.hardware, part->family), *part->capacity};
}

}  // namespace systolix
