#include "tests/support/public_models.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <sstream>

#include "core/support/file.h"
#include "frontend/tflite/import.h"
#include "runtime/npy.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::vector<Value> read_arrays(const fs::path& folder, std::string_view stem, size_t count) {
  std::vector<Value> values;
  values.reserve(count);
  for (size_t k = 0; k < count; ++k) {
    const NpyArray array = read_npy(folder / fmt::format("{}_{}.npy", stem, k));
    values.push_back({array.type.value(), array.shape, array.bytes});
  }
  return values;
}

// The columns are operator, tensor, and then the three of a fingerprint.
std::map<TensorId, std::string> read_fingerprints(const fs::path& path) {
  std::istringstream table(read_text_file(path));
  std::string rest;
  std::getline(table, rest);
  std::map<TensorId, std::string> fingerprints;
  for (int op = 0, tensor = 0; table >> op >> tensor >> std::ws && std::getline(table, rest);)
    fingerprints[tensor] = rest;
  return fingerprints;
}

}  // namespace

std::vector<fs::path> public_model_folders() {
  const std::optional<fs::path> root = shared_models();
  if (!root) return {};
  std::vector<fs::path> folders(fs::directory_iterator(*root), {});
  std::erase_if(folders,
                [](const fs::path& folder) { return !fs::exists(folder / "model.tflite"); });
  std::ranges::sort(folders);
  REQUIRE_FALSE(folders.empty());
  return folders;
}

PublicModel load_public_model(const fs::path& folder) {
  const ImportOptions options{{{"0", read_npy(folder / "noise/input_0.npy").shape}}, {}};
  PublicModel model{import_model(folder / "model.tflite", options), {}};
  for (const char* name : {"smooth", "noise"}) {
    model.cases.push_back({name, read_arrays(folder / name, "input", model.graph.inputs.size()),
                           read_arrays(folder / name, "output", model.graph.outputs.size()),
                           read_fingerprints(folder / name / "tensors.tsv")});
  }
  return model;
}

std::string fingerprint(const Value& value) {
  return fmt::format("{}\t{}\t{:08x}", name_of(value.type), fmt::join(value.shape, ","),
                     crc32_z(0, value.bytes.data(), value.bytes.size()));
}

}  // namespace systolix
