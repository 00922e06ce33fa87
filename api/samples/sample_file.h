// What kind of sample a file holds, and which files of a folder are samples.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/program/program.h"

namespace systolix {

// The names of the ledgers in which a run lists its outputs, and the tensors that it dumps.
constexpr const char* kRunJob = "run";
constexpr const char* kDumpJob = "dump";

class SampleFile {
 public:
  enum class Kind : uint8_t { kArray, kImage, kRaw, kOther };

  // Reads only the file's first bytes.
  explicit SampleFile(std::string path);

  const std::string& path() const { return path_; }
  bool is_sample() const { return kind_ != Kind::kOther; }

  // The content decides, and the name only if the content is unknown. Raw bytes may begin with
  // anything, so a .bin or .raw file of just the input's size is always raw.
  Kind kind_for(const ProgramTensor& input) const;
  bool is_raw_sample_of(const ProgramTensor& input) const;

 private:
  std::string path_;
  Kind kind_ = Kind::kOther;
  std::optional<uintmax_t> raw_bytes_;  // the size of a .bin or .raw file
};

struct SampleFolder {
  std::vector<SampleFile> files;   // in order of name; at least one
  std::vector<std::string> notes;  // on files that were passed over
};

// The results of an earlier run are no samples. Codes: "cannot-read" and "bad-input".
SampleFolder list_samples(const std::string& folder);

}  // namespace systolix
