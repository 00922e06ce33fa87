#include "api/samples/sample_file.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "api/samples/image_file.h"
#include "core/support/error.h"
#include "core/support/ledger.h"
#include "core/support/text.h"
#include "runtime/npy_header.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;
using Kind = SampleFile::Kind;

// Those that cannot be read are here too, so that a folder's run does not just leave them out.
constexpr std::string_view kImageExtensions[] = {
    ".avif", ".bmp", ".dib",  ".exr", ".gif", ".heic", ".heif", ".ico", ".jfif",
    ".jp2",  ".jpe", ".jpeg", ".jpg", ".jxl", ".pbm",  ".pgm",  ".png", ".pnm",
    ".ppm",  ".psd", ".qoi",  ".tga", ".tif", ".tiff", ".webp"};

Kind kind_by_name(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (std::ranges::count(kImageExtensions, extension) > 0) return Kind::kImage;
  if (extension == ".bin" || extension == ".raw") return Kind::kRaw;
  return extension == ".npy" ? Kind::kArray : Kind::kOther;
}

// A copy such as a.png.bak or a.png~ has a sample's content, and only its name tells it apart.
bool has_name_of_sample(const fs::path& file) {
  return file.has_extension() ? kind_by_name(file) != Kind::kOther : !file.string().ends_with('~');
}

// Empty if the file cannot be read; the reader of the whole file then names the cause.
std::string start_of(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return {};
  std::string start(kImageMarkBytes, '\0');
  start.resize(
      std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

// In order of name, and without hidden files.
std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (!file.filename().string().starts_with('.')) files.push_back(file);
  }
  if (error) fail("cannot-read", "cannot read '{}': {}", folder.string(), error.message());
  std::ranges::sort(files);
  return files;
}

}  // namespace

SampleFile::SampleFile(std::string path) : path_(std::move(path)), kind_(kind_by_name(path_)) {
  std::error_code error;
  if (kind_ == Kind::kRaw) raw_bytes_ = fs::file_size(path_, error);
  const std::string start = start_of(path_);
  if (start.starts_with(kNpyMark)) kind_ = Kind::kArray;
  if (looks_like_image(start)) kind_ = Kind::kImage;
}

Kind SampleFile::kind_for(const ProgramTensor& input) const {
  return is_raw_sample_of(input) ? Kind::kRaw : kind_;
}

bool SampleFile::is_raw_sample_of(const ProgramTensor& input) const {
  return raw_bytes_ == static_cast<uintmax_t>(input.byte_size());
}

SampleFolder list_samples(const std::string& folder) {
  SampleFolder samples;
  const Ledger outputs = Ledger::read(folder, kRunJob);
  const Ledger dumps = Ledger::read(folder, kDumpJob);
  int64_t results_passed = 0;
  for (const std::string& path : files_in(folder)) {
    const fs::path name = fs::path(path).filename();
    if (outputs.is_unchanged(name) || dumps.is_unchanged(name)) {
      ++results_passed;
    } else if (SampleFile file(path); file.is_sample() && has_name_of_sample(path)) {
      samples.files.push_back(std::move(file));
    } else {
      samples.notes.push_back(
          fmt::format("'{}' is passed over, since it is no kind of input", path));
    }
  }
  if (results_passed > 0) {
    const std::string passed = counted(results_passed, "file") + " that an earlier run wrote";
    if (samples.files.empty()) {
      fail("bad-input",
           "the folder '{}' has no samples, only {}; name such a file itself to use it", folder,
           passed);
    }
    samples.notes.push_back(fmt::format("passing over {} in '{}'", passed, folder));
  }
  if (samples.files.empty()) {
    fail("bad-input", "the folder '{}' has no image, and no .npy, .bin or .raw file", folder);
  }
  return samples;
}

}  // namespace systolix
