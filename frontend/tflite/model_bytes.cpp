#include "frontend/tflite/model_bytes.h"

#include <array>
#include <string_view>

#include "core/support/error.h"
#include "core/support/file.h"
#include "frontend/tflite/obstacle.h"

namespace systolix {
namespace {

enum class Tool : uint8_t { kTensorFlow, kOnnx2tf };

struct ForeignFormat {
  std::array<std::string_view, 3> extensions;
  std::string_view name;
  std::string_view first_steps;
  Tool tool = Tool::kTensorFlow;  // that takes over from there
};

constexpr std::array<ForeignFormat, 4> kForeignFormats{{
    {{".keras", ".h5", ".hdf5"},
     "a Keras",
     "    model = keras.models.load_model(PATH)\n"
     "    converter = tf.lite.TFLiteConverter.from_keras_model(model)\n"},
    {{".onnx"}, "an ONNX", "", Tool::kOnnx2tf},
    {{".pt", ".pth"},
     "a PyTorch",
     "    torch.onnx.export(model.eval(), (example_input,), PATH, input_names=[INPUT_NAME])\n",
     Tool::kOnnx2tf},
    {{".pb"},
     "a TensorFlow",
     "    converter = tf.lite.TFLiteConverter.from_saved_model(FOLDER_OF_THE_SAVED_MODEL)\n"},
}};

std::string last_steps(Tool tool) {
  if (tool == Tool::kTensorFlow) {
    return fmt::format("{}\n    open(\"model.tflite\", \"wb\").write(converter.convert())",
                       kConverterSettings);
  }
  return "    # samples.npy holds some typical inputs, as float32 NHWC.\n"
         "    onnx2tf.convert(input_onnx_file_path=PATH, output_integer_quantized_tflite=True,\n"
         "        custom_input_op_name_np_data_path=[[INPUT_NAME, \"samples.npy\", 0.0, 1.0]])\n"
         "    # The model is the file that ends in _full_integer_quant.tflite.";
}

}  // namespace

Bytes read_model_bytes(const std::filesystem::path& path) {
  std::vector<uint8_t> bytes = read_file(path);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (text.size() >= 8 && text.substr(4, 4) == "TFL3") return Bytes(std::move(bytes));

  if (text.starts_with("version https://git-lfs")) {
    fail("not-tflite", "'{}' is a Git LFS pointer; `git lfs pull` fetches the model",
         path.string());
  }
  for (const ForeignFormat& format : kForeignFormats) {
    for (const std::string_view extension : format.extensions) {
      if (extension.empty() || path.extension() != extension) continue;
      fail("not-tflite",
           "'{}' is {} model, and Systolix takes quantized .tflite files. Convert it in Python:\n"
           "{}{}",
           path.string(), format.name, format.first_steps, last_steps(format.tool));
    }
  }
  return Bytes(std::move(bytes));
}

}  // namespace systolix
