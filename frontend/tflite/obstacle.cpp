#include "frontend/tflite/obstacle.h"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "core/support/text.h"

namespace systolix {

std::string way_out(std::string_view code) {
  const auto convert = [](std::string_view lead) {
    return fmt::format("{}\n{}", lead, kConverterSettings);
  };
  if (code == "float-model" || code == "hybrid-model") {
    return convert(
        "Convert the model with sample inputs, so that weights and activations both become int8:");
  }
  if (code == "16-bit-model") return convert("Convert the model with 8-bit activations:");
  if (code == "unsupported-quantization")
    return convert("Convert the model with TFLite's standard int8 scheme:");
  if (code == "recurrent-operator") {
    return "Unrolled recurrent layers work: build the layer with unroll=True, as in "
           "keras.layers.LSTM(units, unroll=True), and convert the model again.";
  }
  if (code == "stateful-model")
    return "Make the state an explicit input and output of the model, and feed it back between "
           "runs.";
  if (code == "control-flow") {
    return "Unroll loops (unroll=True for a Keras recurrent layer), and replace branches with "
           "tf.where.";
  }
  if (code == "precompiled-model")
    return "Use the quantized .tflite file that went into that accelerator's compiler.";
  if (code == "dynamic-shape")
    return "Every shape must follow from the shapes of the inputs: make this operand a constant.";
  if (code == "invalid-model")
    return "Check any ImportOptions::shapes against the model, or convert the model again.";
  if (code == "limit-exceeded") return "Use smaller inputs, or split the model.";
  return "Build this part of the model from supported operators, or compute it in your own code.";
}

std::string explain(std::span<const Obstacle> obstacles, std::string_view cut_at) {
  using NameAndReason = std::pair<std::string_view, std::string_view>;
  std::map<std::string, std::map<NameAndReason, std::vector<int32_t>>> by_way_out;
  for (const Obstacle& obstacle : obstacles) {
    by_way_out[way_out(obstacle.code)][{obstacle.operator_name, obstacle.reason}].push_back(
        obstacle.operator_index);
  }

  std::string text = "the model cannot be compiled:";
  for (const auto& [advice, causes] : by_way_out) {
    for (const auto& [cause, indices] : causes) {
      text +=
          fmt::format("\n- {} ({}) {}", cause.first, numbered("operator", indices), cause.second);
    }
    text += "\n  " + advice;
  }
  if (!cut_at.empty())
    text += fmt::format("\nTo compile the part that comes before, add: ImportOptions::cut_at {}",
                        cut_at);
  return text;
}

}  // namespace systolix
