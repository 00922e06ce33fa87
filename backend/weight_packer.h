// Lays out what compute instructions take from the weight stream, in the order of taking.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scheduler/layer.h"

namespace systolix {

class WeightPacker {
 public:
  // Appends to `constants`, whose size is a multiple of the weight word.
  WeightPacker(std::vector<uint8_t>& constants, const Hardware& hardware)
      : constants_(constants), hardware_(hardware) {}

  // Where the instruction's part of the weight stream is, which may be empty. Instructions that
  // differ only in their pixels or their image share them.
  isa::WeightFetch pack(const isa::Compute& compute, const Layer& layer,
                        const WeightRecipe& recipe);

 private:
  struct Key {
    int report;
    const void* weights;
    WeightRecipe recipe;
    std::array<int32_t, 7> fields;  // those of the instruction that shape its passes

    auto operator<=>(const Key&) const = default;
  };

  void append_pass(const isa::Compute& compute, const Layer& layer, const WeightRecipe& recipe,
                   int64_t group, int64_t tap);

  std::vector<uint8_t>& constants_;
  const Hardware& hardware_;
  std::map<Key, isa::WeightFetch> packed_;
};

}  // namespace systolix
