// libFuzzer's entry point, for one source file to include. A refusal is a right answer to any
// input; a crash, another exception or a sanitizer's report is a finding.
#pragma once

#include <cstdint>
#include <span>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/temporary_folder.h"

namespace systolix {

void read_untrusted(std::span<const uint8_t> bytes);

inline std::filesystem::path scratch_path(const char* name) {
  static const TemporaryFolder kFolder;
  return kFolder / name;
}

// For the readers that take a path.
inline std::filesystem::path as_file(std::span<const uint8_t> bytes, const char* name) {
  write_file(scratch_path(name), bytes);
  return scratch_path(name);
}

// Makes a finding of a refusal too.
template <typename Action>
void must_accept(Action action) try {
  action();
} catch (const UserError& error) {
  fail_internal("refused: {}", error.what());
}

}  // namespace systolix

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    systolix::read_untrusted({data, size});
  } catch (const systolix::UserError&) {
  }
  return 0;
}
