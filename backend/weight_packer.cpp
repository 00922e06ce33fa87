#include "backend/weight_packer.h"

#include <algorithm>

#include "core/isa/pass_rows.h"

namespace systolix {
namespace {

// Writes one lane's number down its column, low byte first.
void write_column(uint8_t* column, uint64_t value, int rows, int64_t row_bytes) {
  for (int row = 0; row < rows; ++row)
    column[row * row_bytes] = static_cast<uint8_t>(value >> 8 * row);
}

}  // namespace

void WeightPacker::append_pass(const isa::Compute& compute, const Layer& layer,
                               const WeightRecipe& recipe, int64_t group, int64_t tap) {
  const PassRows rows = pass_rows(compute, group, tap);
  const int64_t width = hardware_.columns;
  const size_t start = constants_.size();
  constants_.resize(start + rows.stream_bytes(hardware_));
  uint8_t* next = constants_.data() + start;
  group += recipe.first_group;

  if (rows.entries) {
    const LookupTable& table = layer.stage.table.value();
    constexpr int64_t kPerRow = std::tuple_size_v<LookupTable> / isa::kTableRows;
    for (int64_t row = 0; row < isa::kTableRows; ++row) {
      std::copy_n(table.begin() + row * kPerRow, kPerRow, next + row * width);
    }
  }
  if (rows.weights) {
    layer.pack_weights(recipe, group, recipe.first_tap_y + tap / compute.taps_x,
                       recipe.first_tap_x + tap % compute.taps_x, hardware_, next);
    next += hardware_.rows * width;
  }
  if (rows.bias) {
    const std::optional<Ramp>& ramp = recipe.biases;
    for (int64_t lane = 0; lane < (ramp ? width : recipe.lanes(group, hardware_)); ++lane) {
      const int64_t bias = ramp ? ramp->first + lane * ramp->step
                                : layer.stage.biases[recipe.channel(group, lane, hardware_)];
      write_column(next + lane, static_cast<uint32_t>(bias), isa::kBiasRows, width);
    }
    next += isa::kBiasRows * width;
  }
  if (rows.scale) {
    const bool is_shared = compute.scale == isa::Scale::kShared;
    for (int64_t lane = 0; lane < (is_shared ? width : recipe.lanes(group, hardware_)); ++lane) {
      const Scaling& scaling = is_shared
                                   ? recipe.shared_scaling
                                   : layer.stage.scalings[recipe.channel(group, lane, hardware_)];
      write_column(next + lane,
                   int64_t{scaling.shift} << 32 | static_cast<uint32_t>(scaling.multiplier),
                   isa::kScaleRows, width);
    }
  }
}

isa::WeightFetch WeightPacker::pack(const isa::Compute& compute, const Layer& layer,
                                    const WeightRecipe& recipe) {
  if (weight_stream_bytes(compute, hardware_) == 0) return {};
  const Key key{
      layer.report,
      layer.weights_identity(),
      recipe,
      {static_cast<int32_t>(compute.op), compute.groups, compute.taps_y, compute.taps_x,
       static_cast<int32_t>(compute.init), compute.finish, static_cast<int32_t>(compute.scale)}};
  const auto [entry, is_new] = packed_.try_emplace(key);
  if (is_new) {
    const int64_t offset = std::ssize(constants_);
    for (int64_t group = 0; group < compute.groups; ++group) {
      for (int64_t tap = 0; tap < taps_of(compute); ++tap)
        append_pass(compute, layer, recipe, group, tap);
    }
    entry->second = {offset, std::ssize(constants_) - offset};
  }
  return entry->second;
}

}  // namespace systolix
