#include "frontend/model_bytes.h"

#include <array>
#include <string_view>

#include "core/error.h"
#include "core/file.h"
#include "frontend/obstacle.h"

namespace systolix {
namespace {

struct ForeignFormat {
  std::array<std::string_view, 3> extensions;
  std::string_view name;
  std::string_view first_steps;  // they end where kConverterSettings begins
};

constexpr std::array<ForeignFormat, 4> kForeignFormats{{
    {{".keras", ".h5", ".hdf5"},
     "a Keras",
     "    model = keras.models.load_model(PATH)\n"
     "    converter = tf.lite.TFLiteConverter.from_keras_model(model)\n"},
    {{".onnx"},
     "an ONNX",
     "    # In a shell first: pip install onnx2tf; onnx2tf -i PATH -o saved_model\n"
     "    converter = tf.lite.TFLiteConverter.from_saved_model(\"saved_model\")\n"},
    {{".pt", ".pth"},
     "a PyTorch",
     "    torch.onnx.export(model.eval(), (example_input,), \"model.onnx\")\n"
     "    # Then in a shell: pip install onnx2tf; onnx2tf -i model.onnx -o saved_model\n"
     "    converter = tf.lite.TFLiteConverter.from_saved_model(\"saved_model\")\n"},
    {{".pb"},
     "a TensorFlow",
     "    converter = tf.lite.TFLiteConverter.from_saved_model(FOLDER_OF_THE_SAVED_MODEL)\n"},
}};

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
           "{}{}\n    open(\"model.tflite\", \"wb\").write(converter.convert())",
           path.string(), format.name, format.first_steps, kConverterSettings);
    }
  }
  return Bytes(std::move(bytes));
}

}  // namespace systolix
