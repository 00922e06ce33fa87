// What stops a model from being compiled, and how to get past it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace systolix {

struct Obstacle {
  int32_t operator_index = 0;
  std::string operator_name;
  std::string code;    // as in UserError
  std::string reason;  // continues a sentence about the operator: "computes in float32"
};

// The lines of Python that make TFLite's converter write a model that Systolix takes.
constexpr std::string_view kConverterSettings =
    "    converter.optimizations = [tf.lite.Optimize.DEFAULT]\n"
    "    converter.representative_dataset = lambda: ([x] for x in sample_inputs)\n"
    "    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]";

// How to get past an error with this code.
std::string way_out(std::string_view code);

// One message for all obstacles, grouped by cause, with a way out for each cause. `cut_at` is the
// value of ImportOptions::cut_at that would end the graph before them, or empty if none would help.
std::string explain(std::span<const Obstacle> obstacles, std::string_view cut_at);

}  // namespace systolix
